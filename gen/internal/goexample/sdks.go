package goexample

import (
	"cmp"
	"path"
	"strings"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// SDKs know what Pulumi's generator calls things in the Go SDKs of some packages.
type SDKs map[string]*sdk

type sdk struct {
	*schema.Package
	info  gogen.GoPackageInfo
	names gogen.DocLanguageHelper
}

// NewSDKs takes packages by name. Each must state its import path.
func NewSDKs(packages map[string]*schema.Package) (SDKs, error) {
	all := SDKs{}
	for name, p := range packages {
		if err := p.ImportLanguages(map[string]schema.Language{"go": gogen.Importer}); err != nil {
			return nil, err
		}
		s := &sdk{Package: p}
		s.info, _ = p.Language["go"].(gogen.GoPackageInfo)
		s.names.GeneratePackagesMap(p.Reference(), "", s.info)
		all[name] = s
	}
	return all, nil
}

const providerPrefix = "pulumi:providers:"

func (s SDKs) of(token string) *sdk {
	name, _, _ := strings.Cut(strings.TrimPrefix(token, providerPrefix), ":")
	return s[name]
}

// member returns a name from the Go package that has a token.
func (p *printer) member(token, name string) string {
	s := p.sdks.of(token)
	module := ""
	if !strings.HasPrefix(token, providerPrefix) {
		module = s.names.GetModuleName(nil, s.TokenToModule(token))
	}
	importPath := path.Join(s.info.ImportBasePath, module)
	packageName := path.Base(importPath)
	if module == "" {
		packageName = cmp.Or(s.info.RootPackageName, packageName)
	}
	return p.qualify(importPath, strings.ReplaceAll(packageName, "-", ""), name)
}

// typeName returns the name of an object or an enum.
func (p *printer) typeName(token string, t schema.Type) string {
	s := p.sdks.of(token)
	if object, ok := t.(*schema.ObjectType); ok && object.IsInputShape() {
		t = object.PlainShape
	}
	return p.member(token, s.names.GetTypeName(nil, t, false, s.TokenToModule(token)))
}

// bare returns a type as the Go SDK has it, without what says that it is optional or an input.
func bare(t schema.Type) schema.Type {
	switch t := t.(type) {
	case *schema.OptionalType:
		return bare(t.ElementType)
	case *schema.InputType:
		return bare(t.ElementType)
	case *schema.UnionType:
		if t.DefaultType == nil {
			return schema.AnyType
		}
		return bare(t.DefaultType)
	}
	return t
}

// fieldName refuses the few names that the SDK changes, each in a way of its own.
func (p *printer) fieldName(name string) string {
	switch strings.ToLower(name) {
	case "elementtype", "issecret", "getprovider", "urn":
		p.fail("the Go SDK renames the property %s", name)
	}
	return title(name)
}

func property(properties []*schema.Property, name string) *schema.Property {
	for _, candidate := range properties {
		if candidate.Name == name {
			return candidate
		}
	}
	return nil
}
