package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// autoNamed returns the fields that the bridge surely named by itself. For all that the schema says, it may also
// have named `name` if open is true.
func (a *adopter) autoNamed(e *model.Entry, m *member) (fields []string, open bool) {
	k := keyOf(e)
	pairs := a.pair(e, e.Object, level{object: m.object, override: a.overrides[k]})
	for _, f := range e.Object.Fields {
		p, published := m.properties[pairs[f].name]
		if !published || !f.IsInput() || f.Type.Kind != adapter.StringKind || p.demanded || p.Default != nil || p.DefaultInfo != nil {
			continue
		}
		switch d := a.overrides[k].field(f.Name).Default; {
		case a.hasMapping:
			if d != nil && d.AutoNamed {
				fields = append(fields, f.Name)
			}
		case f.Has(adapter.Required) && strings.Contains(f.Name, "name"):
			fields = append(fields, f.Name)
		case f.Name == "name":
			open = pairs[f].name == "name"
		}
	}
	return fields, open
}

// isSDK reports whether the bridge's SDKv2 flavour served a resource. It alone hides an `id` that can be set.
func (a *adopter) isSDK(e *model.Entry) bool {
	block := a.Dump.Resources[e.Source].Block
	return !a.isDynamic() && block != nil && block.Attributes["id"] != nil &&
		block.Attributes["id"].Optional && block.Attributes["id"].Computed
}

func (p *published) isDynamic() bool { return p.spec.Parameterization != nil }

// adoptDefaults sets for all resources what holds for most.
func (a *adopter) adoptDefaults() {
	var named, unnamed, sdk int
	for k, m := range a.matched {
		e := a.entries[k]
		if e.Kind != model.Resource {
			continue
		}
		if fields, open := a.autoNamed(e, m); len(fields) > 0 {
			named++
		} else if !open && e.Resource.AutoName != nil {
			unnamed++
		}
		if a.isSDK(e) {
			sdk++
		} else {
			sdk--
		}
	}
	defaults := &a.Settings.Defaults
	a.namesByDefault = named > 0 || unnamed == 0
	if defaults.AutoName.Enabled == nil && !a.namesByDefault {
		defaults.AutoName.Enabled = new(false)
	}
	switch {
	case defaults.Replace != "":
		a.ownOrder = defaults.Replace != settings.CreateFirst && defaults.Replace != settings.CreateFirstUnlessNamed
	case sdk > 0:
		defaults.Replace = settings.CreateFirstUnlessNamed
	default:
		defaults.Replace = settings.CreateFirst
	}
}

// adoptLifecycle returns the attribute that is named automatically, if any.
func (ed *editor) adoptLifecycle(m *member) (named string) {
	e, auto, all := ed.entry, &ed.given.AutoName, ed.Settings.Defaults.AutoName
	fields, open := ed.autoNamed(e, m)
	// Where it cannot be told, naming is the safe side: without it, an object that the bridge named would be replaced.
	if len(fields) == 0 && open && ed.namesByDefault {
		fields = []string{"name"}
	}
	if len(fields) > 0 {
		named = fields[max(0, slices.Index(fields, "name"))]
	}
	// With no settings at all, the lock says whether `name` is automatic.
	switch isByDefault := all.Enabled == nil || *all.Enabled; {
	case *auto != settings.AutoName{}:
		if own := e.Resource.AutoName; own == nil && named != "" || own != nil && own.Field != named {
			ed.note(ownSetting, fmt.Sprintf("%s: autoName, where the package named %q", ed.key, named))
		}
	case named == "" && e.Resource.AutoName != nil && (all.Enabled != nil || all.Field != ""):
		auto.Enabled = new(false)
	case named != "" && named != cmp.Or(all.Field, "name"):
		auto.Field = named
	case named != "" && !isByDefault:
		auto.Enabled = new(true)
	}
	if len(fields) > 1 {
		ed.note(severalNames, fmt.Sprintf("%s: %q", ed.key, fields))
	}

	// The two orders differ only for what can be named automatically.
	order := settings.CreateFirst
	if ed.isSDK(e) {
		order = settings.CreateFirstUnlessNamed
	}
	if named != "" && !ed.ownOrder && order != ed.Settings.Defaults.Replace {
		ed.given.Replace = cmp.Or(ed.given.Replace, order)
	}
	if e.Object.Field("id") == nil && len(e.Resource.ID) == 0 && !ed.isDynamic() && !ed.withoutID[e.Source] {
		ed.note(withoutID, ed.key.String())
	}
	return named
}
