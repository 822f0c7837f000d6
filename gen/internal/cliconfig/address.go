package cliconfig

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	svchost "github.com/hashicorp/terraform-svchost"
)

// The public registries. An address with no host is on OpenTofu's.
const (
	OpenTofuRegistry  = "registry.opentofu.org"
	TerraformRegistry = "registry.terraform.io"
)

// Address is a provider's address, in lower case and with its host in ASCII.
type Address struct{ Host, Namespace, Type string }

func (a Address) String() string { return a.Host + "/" + a.Namespace + "/" + a.Type }

// ParseAddress reads [HOST/]NAMESPACE/TYPE. A bare type is HashiCorp's, as in Terraform.
func ParseAddress(text string) (Address, error) {
	const form = "write [HOST/]NAMESPACE/TYPE, as in hashicorp/random"
	text = strings.TrimSpace(text)
	if strings.Contains(text, "://") || strings.Contains(text, "@") {
		// It is not quoted, since a URL may hold a password.
		return Address{}, errors.New("a provider's address is no URL, and its version is given apart; " + form)
	}
	full := text
	switch strings.Count(text, "/") {
	case 0:
		full = OpenTofuRegistry + "/hashicorp/" + text
	case 1:
		full = OpenTofuRegistry + "/" + text
	}
	parsed, err := tfaddr.ParseProviderSource(full)
	a := Address{parsed.Hostname.String(), parsed.Namespace, parsed.Type}
	if err != nil || !a.isValid() {
		return Address{}, fmt.Errorf("%+q is not a provider's address; %s", text, form)
	}
	return a, nil
}

// isValid checks the parts once more. The library does so before it normalises them, which can empty one or put a dot in it.
func (a Address) isValid() bool {
	_, hostErr := parseHost(a.Host)
	_, namespaceErr := tfaddr.ParseProviderPart(a.Namespace)
	_, typeErr := tfaddr.ParseProviderPart(a.Type)
	return errors.Join(hostErr, namespaceErr, typeErr) == nil
}

// A pattern is an address whose parts may be *. With no host it covers both public registries, since one file may
// have been written for either program.
type pattern Address

func parsePattern(text string) (pattern, error) {
	invalid := fmt.Errorf("%+q is not a pattern such as hashicorp/* or example.com/*/*", text)
	parts := strings.Split(strings.ToLower(text), "/")
	if slices.Contains(parts, "") {
		return pattern{}, invalid
	}
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, "")
	}
	if len(parts) != 3 {
		return pattern{}, invalid
	}
	p := pattern{parts[0], parts[1], parts[2]}
	for _, part := range parts[1:] {
		if _, err := tfaddr.ParseProviderPart(part); err != nil && part != "*" {
			return pattern{}, invalid
		}
	}
	if p.Host != "" && p.Host != "*" {
		host, err := parseHost(p.Host)
		if err != nil {
			return pattern{}, invalid
		}
		p.Host = host
	}
	return p, nil
}

func (p pattern) matches(a Address) bool {
	isPublic := a.Host == OpenTofuRegistry || a.Host == TerraformRegistry
	return (p.Host == "*" || p.Host == a.Host || p.Host == "" && isPublic) &&
		(p.Namespace == "*" || p.Namespace == a.Namespace) &&
		(p.Type == "*" || p.Type == a.Type)
}

// parseHost returns a host and any port in the form that is compared. It takes a name in Unicode or in punycode.
func parseHost(text string) (string, error) {
	host, err := svchost.ForComparison(svchost.ForDisplay(text))
	return host.String(), err
}
