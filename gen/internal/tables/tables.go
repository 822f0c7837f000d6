// Package tables makes the runtime's tables from the model. The Go printer prints them, and the plugin for any provider
// serves them as they are.
package tables

import (
	"cmp"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

// Build returns all the tables of a package. It has no schema yet.
func Build(p *model.Package) *adapter.Package {
	pkg := Head(p)
	pkg.Config = OfEntry(p.Config).Encoder(p.Config.Object)
	for _, e := range ByToken(p) {
		if t := OfEntry(e); t.Resource != nil {
			pkg.Resources = append(pkg.Resources, t.Resource)
		} else {
			pkg.Functions = append(pkg.Functions, t.Function)
		}
	}
	return pkg
}

// Head returns what a package says of itself, without its entries.
func Head(p *model.Package) *adapter.Package {
	pkg := &adapter.Package{Name: p.Settings.Name, Version: p.Settings.Version, Provider: p.Provider, Source: p.Source()}
	extra := p.Dump.Extra
	if extra == nil {
		return pkg
	}
	pkg.ProviderVersion = extra.ProviderVersion
	pkg.Capabilities = adapter.Declared
	for capability, has := range map[adapter.Capabilities]bool{
		adapter.SchemaOptional:  extra.Capabilities.SchemaOptional,
		adapter.PlansDestroy:    extra.Capabilities.PlanDestroy,
		adapter.MovesState:      extra.Capabilities.MoveState,
		adapter.HasProviderMeta: extra.ProviderMeta != nil,
	} {
		if has {
			pkg.Capabilities |= capability
		}
	}
	return pkg
}

// ByToken returns the entries in the order in which the runtime searches them.
func ByToken(p *model.Package) []*model.Entry {
	return slices.SortedFunc(slices.Values(p.Entries), func(a, b *model.Entry) int { return cmp.Compare(a.Token, b.Token) })
}

// Entry has the tables of one entry. Objects that differ in name alone share an encoder.
type Entry struct {
	// One of these is set, or neither for the provider's configuration.
	Resource *adapter.Resource
	Function *adapter.Function

	encoders map[*model.Object]*adapter.Encoder
	owners   map[*adapter.Encoder]*model.Object
}

var functionKinds = map[model.Kind]adapter.FunctionKind{
	model.DataSource: adapter.DataSource, model.Ephemeral: adapter.Ephemeral,
	model.Function: adapter.ProviderFunction, model.Action: adapter.Action,
}

// OfEntry returns the tables of e.
func OfEntry(e *model.Entry) *Entry {
	t := &Entry{encoders: map[*model.Object]*adapter.Encoder{}, owners: map[*adapter.Encoder]*model.Object{}}
	t.share(e)
	for encoder, o := range t.owners {
		t.fill(encoder, o)
	}
	switch e.Kind {
	case model.Config:
	case model.Resource:
		r := e.Resource
		r.Name = e.Source
		r.Token = string(e.Token)
		r.Aliases = e.Aliases
		r.Copy = e.Source != e.Name
		r.Encoder = t.Encoder(e.Object)
		r.Identity = t.Encoder(e.Identity)
		r.List = t.Encoder(e.Query)
		t.Resource = &r
	default:
		f := e.Function
		f.Kind = functionKinds[e.Kind]
		f.Name = e.Source
		f.Token = string(e.Token)
		f.Aliases = e.Aliases
		f.Copy = e.Source != e.Name
		f.Encoder = t.Encoder(e.Object)
		f.Result = t.Encoder(e.Result)
		t.Function = &f
	}
	return t
}

// Encoder returns the encoder of one of the entry's objects, or nil for nil.
func (t *Entry) Encoder(o *model.Object) *adapter.Encoder { return t.encoders[o] }

// Owner returns the shallowest of the objects that have an encoder, or nil for any other type.
func (t *Entry) Owner(encoder *adapter.Encoder) *model.Object { return t.owners[encoder] }

// share gives each object an empty encoder.
func (t *Entry) share(e *model.Entry) {
	own := func(o *model.Object) *adapter.Encoder {
		encoder := &adapter.Encoder{}
		t.owners[encoder] = o
		return encoder
	}
	for _, o := range e.Roots() {
		t.encoders[o] = own(o)
	}
	shapes := model.GoShapes()
	byShape := map[int]*adapter.Encoder{}
	for _, o := range e.Nested {
		shape := shapes.Of(o)
		if byShape[shape] == nil {
			byShape[shape] = own(o)
		}
		t.encoders[o] = byShape[shape]
	}
}

func (t *Entry) fill(encoder *adapter.Encoder, o *model.Object) {
	if o.Tuple {
		encoder.Kind = adapter.TupleKind
	}
	for _, f := range o.Fields {
		field := adapter.Field{Pulumi: f.Pulumi, Type: t.typeOf(f.Type), Is: f.Is, Min: f.Min, Max: f.Max, Default: f.Default}
		if !o.Tuple {
			field.Wire = string(msgp.AppendString(nil, f.Name))
		}
		encoder.Fields = append(encoder.Fields, field)
	}
}

var primitives = map[adapter.Kind]*adapter.Type{
	adapter.StringKind: &adapter.StringType, adapter.NumberKind: &adapter.NumberType,
	adapter.BoolKind: &adapter.BoolType, adapter.DynamicKind: &adapter.DynamicType,
}

func (t *Entry) typeOf(from *model.Type) *adapter.Type {
	switch {
	case from.Object != nil:
		return t.encoders[from.Object]
	case from.Elem == nil:
		return primitives[from.Kind]
	}
	return &adapter.Type{Kind: from.Kind, Wrapped: from.Wrapped, Elem: t.typeOf(from.Elem)}
}
