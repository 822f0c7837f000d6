package assets

import (
	"path/filepath"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// WithPathsOf returns prior with the path that config has for each asset whose content is the same. A file's
// name comes from its hash, but its folder differs between machines. That is no change, and the old path is of no use.
func WithPathsOf(prior, config value.Value, t *adapter.Type) value.Value {
	paths := map[string]string{}
	config.Leaves(func(leaf value.Value) {
		if strings.Contains(leaf.Text, props.AssetPrefix) && filepath.IsAbs(leaf.Text) {
			paths[filepath.Base(leaf.Text)] = leaf.Text
		}
	})
	if len(paths) == 0 {
		return prior
	}
	var move func(v value.Value, t *adapter.Type) value.Value
	move = func(v value.Value, t *adapter.Type) value.Value {
		if path := paths[fileName(v.Text)]; path != "" {
			v.Text = path
		}
		return v.Each(func(i int, child value.Value) value.Value {
			if types.HasFields(t) && types.ComputedOnly(&t.Fields[i]) {
				return child
			}
			return move(child, types.Child(t, i))
		})
	}
	return value.Canonical(move(prior, t))
}

// fileName returns the name of an asset's file in a path from any machine, or nothing.
func fileName(path string) string {
	if at := strings.LastIndex(path, props.AssetPrefix); at >= 0 {
		return path[at:]
	}
	return ""
}
