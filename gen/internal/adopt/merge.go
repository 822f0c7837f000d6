package adopt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// settingsFiles are the settings as YAML, with the types apart.
type settingsFiles struct{ main, types []byte }

func (a *adopter) files() (f settingsFiles, err error) {
	main := *a.Settings
	main.Types = nil
	if f.main, err = settings.Write(&main); err != nil {
		return f, err
	}
	f.types, err = json.Marshal(map[string]map[string]json.RawMessage{"types": a.Settings.Types})
	return f, err
}

const typesHeader = "# Enums and extra object types, as in a Pulumi schema.\nformat: 1\n"

func (a *adopter) writeSettings(in Input, before settingsFiles, out *Output) error {
	after, err := a.files()
	if err != nil {
		return err
	}
	imports := in.Imports
	if !bytes.Equal(before.types, after.types) {
		file := gen.File{Name: TypesFile}
		if file.Data, err = loader(imports)(TypesFile); err != nil {
			file.Data = []byte(typesHeader)
			a.Settings.Imports = append(a.Settings.Imports, TypesFile)
		}
		if file.Data, err = merge(file, before.types, after.types); err != nil {
			return err
		}
		if after, err = a.files(); err != nil {
			return err
		}
		out.Types = file
		imports = append([]gen.File{file}, imports...)
	}
	if out.Settings, err = merge(in.Settings, before.main, after.main); err != nil {
		return err
	}
	if _, err := settings.ReadAll(in.Settings.Name, out.Settings, loader(imports)); err != nil {
		return fmt.Errorf("nothing was changed, because the new settings could not be read back: %w", err)
	}
	return nil
}

// merge makes in the maintainer's file the changes from before to after, so that its comments and order stay.
func merge(file gen.File, before, after []byte) ([]byte, error) {
	if bytes.Equal(before, after) {
		return file.Data, nil
	}
	var old, wanted yaml.Node
	if err := cmp.Or(yaml.Unmarshal(before, &old), yaml.Unmarshal(after, &wanted)); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	settings.Plain(&wanted)
	compact(wanted.Content[0], "")
	return settings.Edit(file.Name, file.Data, func(own *yaml.Node) *yaml.Node { return mergeNodes(own, old.Content[0], wanted.Content[0]) })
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
		case was.Kind == yaml.MappingNode: // An imported file has the rest.
			own.Content = append(own.Content, pair[0], mergeNodes(&yaml.Node{Kind: yaml.MappingNode}, was, pair[1]))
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
		default:
			for _, item := range child.Content {
				item.Style |= flowIfMapping(item)
			}
		}
	}
}

func flowIfMapping(node *yaml.Node) yaml.Style {
	if node.Kind == yaml.MappingNode {
		return yaml.FlowStyle
	}
	return 0
}

const (
	longValue = 60
	shortList = 4
)
