package server

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func findResource(pkg *adapter.Package, token string) *adapter.Resource {
	return find(pkg.Resources, token, func(r *adapter.Resource) (string, []string) { return r.Token, r.Aliases })
}

// resource finds a resource type by its token.
func (s *Server) resource(token string) (*adapter.Resource, error) {
	r := findResource(s.pkg, token)
	if r == nil {
		return nil, fmt.Errorf("%s %s has no resource type %q; check the plugin's version", s.pkg.Name, s.version, token)
	}
	return r, nil
}

// find looks a token up in a sorted table, and then among the aliases.
func find[T any](table []*T, token string, tokens func(*T) (string, []string)) *T {
	i, ok := slices.BinarySearchFunc(table, token, func(entry *T, token string) int {
		current, _ := tokens(entry)
		return strings.Compare(current, token)
	})
	if ok {
		return table[i]
	}
	for _, entry := range table {
		if _, aliases := tokens(entry); slices.Contains(aliases, token) {
			return entry
		}
	}
	return nil
}
