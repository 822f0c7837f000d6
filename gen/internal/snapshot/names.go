package snapshot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// Names returns a digest of the names and shapes that an example's code depends on. entries are by qualified name.
func Names(p *model.Package, entries map[string]*model.Entry, uses map[string]string) string {
	s := p.Settings
	facts := []string{s.Name, s.Package.Namespace, MajorAboveOne(s.Version), fmt.Sprintf("%s", s.Language)}
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		e := entries[name]
		if e == nil {
			continue
		}
		facts = append(facts, name, string(e.Token), demanded(e.Object))
		if e.Kind == model.DataSource && entries["resource."+e.Name] != nil {
			facts = append(facts, "Go calls it Lookup, not Get")
		}
		for path := range strings.FieldsSeq(uses[name]) {
			if f := e.FieldAt(path); f != nil {
				facts = append(facts, path, f.Pulumi, string(f.LockType(!f.IsList(), f.Primitive())), f.Enum, fmt.Sprintf("%s", f.Language))
				if o := f.Type.Leaf().Object; o != nil {
					facts = append(facts, string(o.Token), demanded(o))
				}
			}
		}
	}
	return Digest(facts...)
}

// MajorAboveOne is the part of a version that a Go import path has.
func MajorAboveOne(version string) string {
	major, _, _ := strings.Cut(version, ".")
	if major == "0" || major == "1" {
		return ""
	}
	return major
}

func demanded(o *model.Object) (names string) {
	for _, f := range o.Fields {
		if f.Demanded {
			names += f.Name + " "
		}
	}
	return names
}
