package gocode

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

var (
	kindNames = map[adapter.Kind]string{
		adapter.ObjectKind: "Object", adapter.TupleKind: "Tuple", adapter.ListKind: "List", adapter.SetKind: "Set", adapter.MapKind: "Map",
		adapter.StringKind: "String", adapter.NumberKind: "Number", adapter.BoolKind: "Bool", adapter.DynamicKind: "Dynamic",
	}
	// flagNames are in the order of their bits.
	flagNames = []string{
		"Required", "Optional", "Computed", "Sensitive", "WriteOnly", "Block", "Group", "Nested",
		"Flatten", "NumberAsString", "Asset", "Archive", "ReplacesProvider", "StringAsNumber", "StringAsBool", "JSON",
	}
)

// structOf prints a struct and its Fields method. Every field has a comment, which also keeps gofmt from aligning
// the fields, so that a new one changes no other line.
func structOf(f *jen.File, o *model.Object, summary string, doc model.Doc) {
	var fields, addresses []jen.Code
	for _, field := range o.Fields {
		fields = append(fields, comment(&jen.Statement{}, fieldSummary(field), field.Doc).Id(field.GoName).Add(goType(field.Type)))
		addresses = append(addresses, jen.Parens(jen.Op("*").Add(adapterName("Value"))).Call(jen.Op("&").Id("v").Dot(field.GoName)))
	}
	comment(f.Line(), o.GoName+" "+summary, doc).Type().Id(o.GoName).Struct(fields...)
	values := jen.Index().Op("*").Add(adapterName("Value"))
	result := jen.Id("dst")
	if len(addresses) > 0 {
		result = jen.Id("append").Custom(jen.Options{Open: "(dst,", Close: ")", Separator: ",", Multi: true}, addresses...)
	}
	f.Line().Comment("Fields appends the values in the encoder's order.")
	f.Func().Params(jen.Id("v").Op("*").Id(o.GoName)).Id("Fields").Params(jen.Id("dst").Add(values)).Add(values).Block(jen.Return(result))
}

func fieldSummary(f *model.Field) string {
	var facts []string
	for i, fact := range [...]string{"required", "optional", "computed", "sensitive", "write-only"} {
		if f.Has(1 << i) {
			facts = append(facts, fact)
		}
	}
	if facts == nil {
		return fmt.Sprintf("%s is %s.", f.GoName, quote(f.Name))
	}
	return fmt.Sprintf("%s is %s (%s).", f.GoName, quote(f.Name), strings.Join(facts, ", "))
}

func goType(t *model.Type) jen.Code {
	name := adapterName(kindNames[t.Kind])
	switch {
	case t.Object != nil:
		return name.Types(jen.Id(t.Object.GoName))
	case t.Elem != nil:
		return name.Types(goType(t.Elem))
	}
	return name
}

func encoderName(o *model.Object) string { return model.LowerFirst(o.GoName) + "Encoder" }

func encoder(f *jen.File, all *tables.Entry, o *model.Object) {
	t := all.Encoder(o)
	var fields []jen.Code
	for _, field := range t.Fields {
		var r row
		if field.Wire != "" {
			r.add("Wire", jen.Id(wire(&field)))
		}
		r.text("Pulumi", field.Pulumi)
		r.add("Type", tableType(all, field.Type))
		if field.Is != 0 {
			r.add("Is", union(flagNames, uint32(field.Is)))
		}
		r.number("Min", int64(field.Min))
		r.number("Max", int64(field.Max))
		if field.Default != nil {
			var d row
			d.texts("Env", field.Default.Env)
			d.text("JSON", field.Default.JSON)
			r.add("Default", jen.Op("&").Add(adapterName("Default")).Values(d...))
		}
		fields = append(fields, jen.Values(r...))
	}
	var r row
	if t.Kind == adapter.TupleKind {
		r.add("Kind", adapterName("TupleKind"))
	}
	if len(fields) > 0 {
		r.add("Fields", jen.Index().Add(adapterName("Field")).Custom(lines, fields...))
	}
	f.Line().Var().Id(encoderName(o)).Op("=").Add(adapterName("Encoder")).Values(r...)
}

// wire returns the Go literal of a field's msgpack name, with the header in hex.
func wire(field *adapter.Field) string {
	name := field.Name()
	var header strings.Builder
	for _, b := range []byte(strings.TrimSuffix(field.Wire, name)) {
		fmt.Fprintf(&header, `\x%02x`, b)
	}
	return `"` + header.String() + strconv.Quote(name)[1:]
}

func tableType(all *tables.Entry, t *adapter.Type) jen.Code {
	switch o := all.Owner(t); {
	case o != nil:
		return jen.Op("&").Id(encoderName(o))
	case t.Elem == nil:
		return jen.Op("&").Add(adapterName(kindNames[t.Kind] + "Type"))
	}
	var r row
	r.add("Kind", adapterName(kindNames[t.Kind]+"Kind"))
	r.flag("Wrapped", t.Wrapped)
	r.add("Elem", tableType(all, t.Elem))
	return jen.Op("&").Add(adapterName("Type")).Values(r...)
}
