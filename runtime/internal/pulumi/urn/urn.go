// Package urn reads the parts of a resource's URN: urn:pulumi:STACK::PROJECT::PARENT$TYPE::NAME.
package urn

import "strings"

// Request is a call about one resource.
type Request interface {
	GetType() string
	GetUrn() string
}

// TypeOf returns the token of a request's resource, which older engines give only inside the URN.
func TypeOf(req Request) string {
	if req.GetType() != "" {
		return req.GetType()
	}
	types, _ := split(req.GetUrn())
	return types[strings.LastIndex(types, "$")+1:]
}

// Name returns a resource's logical name.
func Name(urn string) string {
	_, name := split(urn)
	return name
}

func split(urn string) (types, name string) {
	parts := strings.SplitN(urn, "::", 4)
	if len(parts) < 4 {
		return "", ""
	}
	return parts[2], parts[3]
}
