package gocode

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/runtime/adapter"
)

func entry(f *jen.File, e *model.Entry) {
	t := tables.OfEntry(e)
	subject := fmt.Sprintf("the %s %s", e.Kind, quote(e.Source))
	switch e.Kind {
	case model.Config:
		structOf(f, e.Object, "is the provider's configuration.", e.Doc)
		f.Line().Comment("TFPackage returns the package that the configuration is for.")
		f.Func().Params(jen.Op("*").Id(e.GoName)).Id("TFPackage").Params().Op("*").Add(adapterName("Package")).
			Block(jen.Return(jen.Op("&").Id("Package")))
	case model.Resource:
		structOf(f, e.Object, "is the configuration or state of "+subject+".", e.Doc)
		resource(f, e, t)
	case model.DataSource, model.Ephemeral:
		structOf(f, e.Object, "holds the arguments and results of "+subject+".", e.Doc)
		function(f, e, t)
	default:
		structOf(f, e.Object, "holds the arguments of "+subject+".", e.Doc)
		function(f, e, t)
	}
	if e.Query != nil {
		structOf(f, e.Query, "is the query that lists objects of "+subject+".", model.Doc{})
	}
	if e.Result != nil {
		structOf(f, e.Result, "is the result of "+subject+".", model.Doc{})
	}
	for _, o := range e.Nested {
		if first := t.Owner(t.Encoder(o)); first != o {
			comment(f.Line(), o.GoName+" is the value of "+quote(o.Path)+".", model.Doc{}).Type().Id(o.GoName).Op("=").Id(first.GoName)
		} else {
			structOf(f, o, "is the value of "+quote(o.Path)+".", model.Doc{})
		}
	}
	for _, o := range append(e.Roots(), e.Nested...) {
		if t.Owner(t.Encoder(o)) == o {
			encoder(f, t, o)
		}
	}
}

var orderNames = [...]string{"DeleteFirstUnlessAutoNamed", "DeleteFirst", "CreateFirst", "CreateFirstUnlessNamed"}

func resource(f *jen.File, e *model.Entry, all *tables.Entry) {
	f.Line().Comment("TFResource returns the table that binds hooks to the resource.")
	f.Func().Params(jen.Op("*").Id(e.GoName)).Id("TFResource").Params().Op("*").Add(adapterName("Resource")).Block(jen.Return(tableOf(e)))

	of := func(generic string) *jen.Statement {
		return jen.Op("*").Add(adapterName(generic)).Types(jen.Id(e.GoName))
	}
	change := jen.Id("c").Add(of("Change"))
	adapterType(f, e)
	method(f, e, "Plan", "validates a change and calls PlanResourceChange.", "Plan", jen.Error(), arguments("c"), change)
	method(f, e, "Apply", "calls ApplyResourceChange with a planned change.", "Apply", jen.Error(), arguments("c"), change)
	method(f, e, "Read", "calls ReadResource. It returns nil if the object is gone.", "Read",
		jen.Params(of("State"), jen.Error()), arguments("prior"), jen.Id("prior").Add(of("State")))
	if e.Query != nil {
		method(f, e, "List", "finds existing objects. A limit of zero is none.", "Find",
			jen.Params(jen.Index().Add(adapterName("Listed")), jen.Error()),
			arguments("query", "limit"), jen.Id("query").Op("*").Id(e.Query.GoName), jen.Id("limit").Int64())
	}

	t := all.Resource
	r := names(t.Name, t.Token, t.Aliases)
	r.number("Version", t.Version)
	r.encoder("Encoder", all.Owner(t.Encoder))
	r.encoder("Identity", all.Owner(t.Identity))
	r.number("IdentityVersion", t.IdentityVersion)
	r.encoder("List", all.Owner(t.List))
	r.texts("ID", t.ID)
	r.texts("IDText", t.IDText)
	if t.AutoName != nil {
		r.add("AutoName", autoName(t.AutoName))
	}
	if t.Hashes != nil {
		r.add("Hashes", hashes(t.Hashes))
	}
	if t.Order != 0 {
		r.add("Order", adapterName(orderNames[t.Order]))
	}
	r.flag("UpdateAfterFailedCreate", t.UpdateAfterFailedCreate)
	r.flag("RefreshBeforeUpdate", t.RefreshBeforeUpdate)
	r.flag("Copy", t.Copy)
	table(f, e, r)
}

func autoName(rule *adapter.AutoName) jen.Code {
	var r row
	r.text("Field", rule.Field)
	r.text("Prefix", rule.Prefix)
	r.text("Separator", rule.Separator)
	r.text("Postfix", rule.Postfix)
	r.number("MaxLength", int64(rule.MaxLength))
	r.number("SuffixLength", int64(rule.SuffixLength))
	r.text("Alphabet", rule.Alphabet)
	r.flag("Lower", rule.Lower)
	r.flag("Upper", rule.Upper)
	return jen.Op("&").Add(adapterName("AutoName")).Values(r...)
}

func hashes(all []adapter.Hash) jen.Code {
	var items []jen.Code
	for _, hash := range all {
		var r row
		r.text("Asset", hash.Asset)
		r.text("Attribute", hash.Attribute)
		r.flag("MD5", hash.MD5)
		r.flag("Base64", hash.Base64)
		items = append(items, jen.Values(r...))
	}
	return jen.Index().Add(adapterName("Hash")).Values(items...)
}

var functionKindNames = [...]string{"DataSource", "Ephemeral", "ProviderFunction", "Action"}

func function(f *jen.File, e *model.Entry, all *tables.Entry) {
	if e.Kind == model.DataSource {
		f.Line().Comment("TFDataSource returns the table that binds hooks to the data source.")
		f.Func().Params(jen.Op("*").Id(e.GoName)).Id("TFDataSource").Params().Op("*").Add(adapterName("Function")).Block(jen.Return(tableOf(e)))
	}
	adapterType(f, e)
	v := jen.Id("v").Op("*").Id(e.GoName)
	invoke := func(name, doc, result string, parameters ...jen.Code) {
		method(f, e, name, doc, "Invoke", jen.Error(), arguments("v", result), parameters...)
	}
	switch e.Kind {
	case model.DataSource:
		invoke("Read", "reads the data source with the arguments in v, and fills v with the results.", "v", v)
	case model.Ephemeral:
		invoke("Open", "opens the resource with the arguments in v, and fills v with the results.", "v", v)
	case model.Function:
		invoke("Call", "calls the function and fills result.", "result", v, jen.Id("result").Op("*").Id(e.Result.GoName))
	default:
		invoke("Invoke", "runs the action.", "nil", v)
	}
	t := all.Function
	r := names(t.Name, t.Token, t.Aliases)
	r.add("Kind", adapterName(functionKindNames[t.Kind]))
	r.encoder("Encoder", all.Owner(t.Encoder))
	r.texts("Parameters", t.Parameters)
	r.flag("Variadic", t.Variadic)
	r.encoder("Result", all.Owner(t.Result))
	r.flag("Boxed", t.Boxed)
	r.text("ResourceToken", t.ResourceToken)
	r.texts("ResourceAliases", t.ResourceAliases)
	r.text("Triggers", t.Triggers)
	r.flag("Copy", t.Copy)
	table(f, e, r)
}

func adapterType(f *jen.File, e *model.Entry) {
	f.Line().Commentf("%sAdapter calls an open provider with [%[1]s] values.", e.GoName)
	f.Type().Id(e.GoName + "Adapter").Struct(jen.Id("Provider").Add(adapterName("Provider")))
}

func arguments(names ...string) (ids []jen.Code) {
	for _, name := range names {
		ids = append(ids, jen.Id(name))
	}
	return ids
}

// method prints an adapter's method, which hands its arguments to a function of the adapter package.
func method(f *jen.File, e *model.Entry, name, doc, callee string, results jen.Code, passed []jen.Code, parameters ...jen.Code) {
	f.Line().Comment(name + " " + doc)
	f.Func().Params(jen.Id("a").Id(e.GoName+"Adapter")).Id(name).
		Params(jen.Id("ctx").Qual("context", "Context"), jen.List(parameters...)).Add(results).
		Block(jen.Return(adapterName(callee).Call(jen.Id("ctx"), jen.Id("a").Dot("Provider"), tableOf(e), jen.List(passed...))))
}

func tableOf(e *model.Entry) jen.Code { return jen.Op("&").Id(e.GoName + e.TableSuffix()) }

func names(name, token string, aliases []string) (r row) {
	r.text("Name", name)
	r.text("Token", token)
	r.texts("Aliases", aliases)
	return r
}

func table(f *jen.File, e *model.Entry, r row) {
	name := e.GoName + e.TableSuffix()
	f.Line().Commentf("%s describes the %s to the runtime.", name, e.Kind)
	f.Var().Id(name).Op("=").Add(adapterName(e.TableSuffix())).Custom(lines, r...)
}
