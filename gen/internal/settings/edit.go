package settings

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// Edit returns a settings file with a change made to its top mapping. Its comments, order and line ends stay.
func Edit(file string, data []byte, change func(top *yaml.Node) *yaml.Node) ([]byte, error) {
	saved, err := text.Decode(file, data, maxSize)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	unix := bytes.ReplaceAll(saved, []byte("\r\n"), []byte("\n"))
	if err := yaml.Unmarshal(unix, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	document.Content[0] = change(unshared(document.Content[0]))

	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(unix) < len(saved) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

// unshared copies a tree with its aliases and merge keys written out, so that a change in one place shows in no other.
func unshared(node *yaml.Node) *yaml.Node {
	copied := *cmp.Or(node.Alias, node)
	if copied.Kind == yaml.MappingNode {
		copied.Content, _ = Pairs(cmp.Or(node.Alias, node)) // The settings have been read, so their merges are sound.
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

// Remove returns a settings file without the settings at some paths. A path's last step may be an item of a list.
func Remove(file string, data []byte, paths [][]string) ([]byte, error) {
	changed := false
	edited, err := Edit(file, data, func(top *yaml.Node) *yaml.Node {
		for _, path := range paths {
			if found, _ := remove(top, path); found {
				changed = true
			}
		}
		return top
	})
	if !changed {
		return data, err
	}
	return edited, err
}

// remove also removes what it leaves empty.
func remove(node *yaml.Node, path []string) (found, isEmpty bool) {
	switch node.Kind {
	case yaml.ScalarNode:
		found = len(path) == 1 && node.Value == path[0]
		return found, found
	case yaml.SequenceNode:
		before := len(node.Content)
		node.Content = slices.DeleteFunc(node.Content, func(item *yaml.Node) bool { return item.Value == path[0] })
		return len(node.Content) < before, len(node.Content) == 0
	default:
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value != path[0] {
			continue
		}
		found, isEmpty = true, true
		if len(path) > 1 {
			found, isEmpty = remove(node.Content[i+1], path[1:])
		}
		if found && isEmpty {
			node.Content = slices.Delete(node.Content, i, i+2)
		}
		break
	}
	return found, len(node.Content) == 0
}
