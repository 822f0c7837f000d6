package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// merge makes in the maintainer's file the changes from before to after, so that its comments and order stay.
func merge(file gen.File, before, after []byte) ([]byte, error) {
	if bytes.Equal(before, after) {
		return file.Data, nil
	}
	saved, err := text.Decode(file.Name, file.Data, dump.MaxSize)
	if err != nil {
		return nil, err
	}
	var own, old, wanted yaml.Node
	unix := bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n"))
	if err := cmp.Or(yaml.Unmarshal(unix, &own), yaml.Unmarshal(before, &old), yaml.Unmarshal(after, &wanted)); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	compact(wanted.Content[0], "")
	own.Content[0] = mergeNodes(unshared(own.Content[0]), old.Content[0], wanted.Content[0])

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&own); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	merged := out.Bytes()
	if len(unix) < len(saved) {
		merged = bytes.ReplaceAll(merged, []byte("\n"), []byte("\r\n"))
	}
	if _, err := settings.Read(file.Name, merged); err != nil {
		return nil, fmt.Errorf("nothing was changed, because the new settings could not be read back: %w", err)
	}
	return merged, nil
}

func mergeNodes(own, before, after *yaml.Node) *yaml.Node {
	if own.Kind != yaml.MappingNode || after.Kind != yaml.MappingNode {
		after.HeadComment = own.HeadComment
		after.LineComment = own.LineComment
		after.FootComment = own.FootComment
		if own.Kind == yaml.SequenceNode && len(own.Content) <= len(after.Content) {
			copy(after.Content, own.Content) // Lists only grow.
		}
		return after
	}
	for pair := range slices.Chunk(after.Content, 2) {
		was := &yaml.Node{}
		if i := valueAt(before, pair[0].Value); i >= 0 {
			was = before.Content[i]
		}
		switch i := valueAt(own, pair[0].Value); {
		case equalNodes(was, pair[1]):
		case i >= 0:
			own.Content[i] = mergeNodes(own.Content[i], was, pair[1])
		default:
			own.Content = append(own.Content, pair...)
		}
	}
	own.Style = after.Style
	return own
}

func valueAt(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

func equalNodes(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equalNodes)
}

// unshared copies a tree with its aliases and merge keys written out, so that a key added in one place shows in no other.
func unshared(node *yaml.Node) *yaml.Node {
	copied := *cmp.Or(node.Alias, node)
	if copied.Kind == yaml.MappingNode {
		copied.Content, _ = settings.Pairs(cmp.Or(node.Alias, node)) // The settings have been read, so their merges are sound.
	}
	copied.Anchor = ""
	copied.Content = slices.Clone(copied.Content)
	copied.HeadComment = node.HeadComment
	copied.LineComment = node.LineComment
	copied.FootComment = node.FootComment
	for i, child := range copied.Content {
		copied.Content[i] = unshared(child)
	}
	return &copied
}

// compact puts on one line each list, and each mapping without prose that is under `properties` or at the bottom.
func compact(node *yaml.Node, parentKey string) {
	for pair := range slices.Chunk(node.Content, 2) {
		child := pair[1]
		deep := slices.ContainsFunc(child.Content, func(n *yaml.Node) bool { return n.Kind == yaml.MappingNode })
		wordy := slices.ContainsFunc(child.Content, func(n *yaml.Node) bool { return len(n.Value) > longValue })
		switch {
		case child.Kind == yaml.ScalarNode:
		case !wordy && (parentKey == "properties" || !deep && len(child.Content) <= shortList):
			child.Style = yaml.FlowStyle
		case child.Kind == yaml.MappingNode:
			compact(child, pair[0].Value)
		}
	}
}

const (
	longValue = 60
	shortList = 4
)
