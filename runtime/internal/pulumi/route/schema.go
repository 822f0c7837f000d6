package route

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// An object is one level of a JSON document. What is below stays text, so a large schema is never built in full.
type object map[string]json.RawMessage

// parse returns an empty object for anything that is not one.
func parse(text json.RawMessage) object {
	var o object
	if json.Unmarshal(text, &o) != nil || o == nil {
		return object{}
	}
	return o
}

func (o object) text() json.RawMessage {
	text, _ := json.Marshal(o) // It holds only what was parsed.
	return text
}

// keep removes the members of the object at key that are not wanted.
func (o object) keep(key string, wanted func(name string) bool) {
	members := parse(o[key])
	maps.DeleteFunc(members, func(name string, _ json.RawMessage) bool { return !wanted(name) })
	o[key] = members.text()
}

// A mergePlan names the members that hold objects to merge. Of any other member that both sides have, ours stands.
type mergePlan map[string]mergePlan

func (p mergePlan) merge(ours, theirs object) json.RawMessage {
	for key, member := range ours {
		if below, ok := p[key]; ok {
			member = below.merge(parse(member), parse(theirs[key]))
		}
		theirs[key] = member
	}
	return theirs.text()
}

var typeReference = regexp.MustCompile(`"\$ref":\s*"#/types/([^"]+)"`)

// GetSchema returns the fallback's schema, with what the adapters serve laid over it.
func (s *Server) GetSchema(ctx context.Context, r *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	own, other, err := both(ctx, s, s.own.GetSchema, r, rpc.ResourceProviderClient.GetSchema, r)
	if err != nil {
		return nil, err
	}
	ours, theirs := parse([]byte(own.Schema)), object{}
	if text := other.GetSchema(); text != "" {
		if err := json.Unmarshal([]byte(text), &theirs); err != nil {
			return nil, fmt.Errorf("the fallback provider's schema is not a JSON object: %w", err)
		}
		if name := string(theirs["name"]); name != string(ours["name"]) {
			return nil, fmt.Errorf("the fallback provider's schema must have the name %q, but has %s", s.pkg.Name, cmp.Or(name, "none"))
		}
	}
	// This plugin is the package, wherever the fallback came from.
	delete(theirs, "parameterization")
	delete(theirs, "pluginDownloadURL")

	served := func(token string) bool { own, generated := s.served[token]; return own || !generated }
	ours.keep("resources", served)
	ours.keep("functions", served)
	types, used := parse(ours["types"]), map[string]bool{}
	for texts := []json.RawMessage{ours["resources"], ours["functions"], ours["config"], ours["provider"]}; len(texts) > 0; texts = texts[1:] {
		for _, match := range typeReference.FindAllSubmatch(texts[0], -1) {
			if token, _ := url.PathUnescape(string(match[1])); !used[token] {
				used[token] = true
				texts = append(texts, types[token])
			}
		}
	}
	ours.keep("types", func(token string) bool { return used[token] })

	plan := mergePlan{
		"resources": nil, "functions": nil, "types": nil, "language": nil, "config": {"variables": nil},
		"provider": {"inputProperties": nil, "properties": nil, "methods": nil},
	}
	return &rpc.GetSchemaResponse{Schema: string(plan.merge(ours, theirs))}, nil
}

// GetMappings lists the providers that either maps.
func (s *Server) GetMappings(ctx context.Context, r *rpc.GetMappingsRequest) (*rpc.GetMappingsResponse, error) {
	ours, theirs, err := both(ctx, s, s.own.GetMappings, r, rpc.ResourceProviderClient.GetMappings, r)
	if err != nil {
		return nil, err
	}
	return &rpc.GetMappingsResponse{Providers: union(ours.Providers, theirs.GetProviders())}, nil
}

// GetMapping returns the fallback's mapping, with what the adapters serve laid over it.
func (s *Server) GetMapping(ctx context.Context, r *rpc.GetMappingRequest) (*rpc.GetMappingResponse, error) {
	own, other, err := both(ctx, s, s.own.GetMapping, r, rpc.ResourceProviderClient.GetMapping, r)
	if err != nil || len(own.Data) == 0 {
		return &rpc.GetMappingResponse{Provider: other.GetProvider(), Data: other.GetData()}, err
	}
	ours, theirs := parse(own.Data), object{}
	if other.GetProvider() == own.Provider {
		theirs = parse(other.GetData())
	}
	shapes := parse(ours["provider"])
	for _, key := range []string{"resources", "dataSources"} {
		ours.keep(key, s.only)
		shapes.keep(key, s.only)
	}
	ours.keep("functions", s.only)
	ours["provider"] = shapes.text()
	plan := mergePlan{
		"resources": nil, "dataSources": nil, "functions": nil, "config": nil,
		"provider": {"schema": nil, "resources": nil, "dataSources": nil},
	}
	return &rpc.GetMappingResponse{Provider: own.Provider, Data: plan.merge(ours, theirs)}, nil
}
