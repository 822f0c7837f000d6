package settings

import (
	"cmp"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Pairs returns a mapping's keys and values in turn, with those that a merge key, <<, brings in. The mapping's own keys
// win, and then the earlier of several merged mappings.
func Pairs(mapping *yaml.Node) ([]*yaml.Node, error) {
	if !slices.ContainsFunc(mapping.Content, isMergeKey) {
		return mapping.Content, nil
	}
	m := merger{given: map[string]bool{}, visited: map[*yaml.Node]bool{}}
	err := m.add(mapping)
	return m.pairs, err
}

func isMergeKey(node *yaml.Node) bool { return node.Tag == "!!merge" }

type merger struct {
	pairs []*yaml.Node
	given map[string]bool
	// visited keeps a mapping that merges itself from going on for ever.
	visited map[*yaml.Node]bool
}

func (m *merger) add(node *yaml.Node) error {
	node = cmp.Or(node.Alias, node)
	if node.Kind != yaml.MappingNode {
		return errors.New("`<<` takes a mapping or a list of mappings, as in `<<: *common`")
	}
	if m.visited[node] {
		return nil
	}
	m.visited[node] = true

	var merged, own []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		switch value := cmp.Or(pair[1].Alias, pair[1]); {
		case isMergeKey(pair[0]) && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case isMergeKey(pair[0]):
			merged = append(merged, value)
		case !m.given[pair[0].Value]:
			own = append(own, pair...)
		}
	}
	// A key that stands twice in one mapping stays twice, for the reader to refuse.
	for pair := range slices.Chunk(own, 2) {
		m.given[pair[0].Value] = true
	}
	m.pairs = append(m.pairs, own...)
	for _, mapping := range merged {
		if err := m.add(mapping); err != nil {
			return err
		}
	}
	return nil
}
