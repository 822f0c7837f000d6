package examples

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
)

// schemas has the packages that examples may use, without their prose. It is a [schema.Loader].
type schemas struct {
	specs []*schema.PackageSpec
	// names has what each package's SDKs are called.
	names string

	// bind fills bound. A run with nothing to convert never calls it.
	bind  func() error
	bound map[string]*schema.Package
	// inUse guards bound and cache, which generators write to.
	inUse sync.Mutex
	cache *pcl.PackageCache
}

func newSchemas(packages []sdk.Package) (*schemas, error) {
	s := &schemas{bound: map[string]*schema.Package{}, cache: pcl.NewPackageCache()}
	for _, p := range packages {
		spec, names, err := p.Spec()
		if err != nil {
			return nil, err
		}
		pulumischema.EditDescriptions(spec, func(string) string { return "" })
		s.specs = append(s.specs, spec)
		s.names += fmt.Sprint(names)
	}
	s.bind = sync.OnceValue(func() (err error) {
		for _, spec := range s.specs {
			if s.bound[spec.Name], err = pulumischema.Bind(spec); err != nil {
				return err
			}
		}
		return nil
	})
	return s, nil
}

func (s *schemas) LoadPackage(name string, _ *semver.Version) (*schema.Package, error) {
	if s.bound[name] == nil {
		return nil, fmt.Errorf("there is no package %q here", name)
	}
	return s.bound[name], nil
}

func (s *schemas) LoadPackageV2(_ context.Context, descriptor *schema.PackageDescriptor) (*schema.Package, error) {
	return s.LoadPackage(descriptor.Name, nil)
}

// only returns the packages with no more than some entries need. A host reads them anew for each example.
func (s *schemas) only(entries []*model.Entry) (specs []*schema.PackageSpec) {
	for _, whole := range s.specs {
		part := *whole
		part.Types = map[string]schema.ComplexTypeSpec{}
		part.Resources = map[string]schema.ResourceSpec{}
		part.Functions = map[string]schema.FunctionSpec{}
		part.Config = schema.ConfigSpec{}
		part.Provider = &schema.ResourceSpec{}
		take := func(all ...map[string]schema.PropertySpec) { takeTypes(&part, whole, all...) }
		for _, e := range entries {
			if e.Kind == model.Config && strings.HasPrefix(string(e.Token), whole.Name+":") {
				part.Provider = new(*whole.Provider)
				part.Provider.Methods = nil
				take(part.Provider.InputProperties, part.Provider.Properties)
			}
			for _, token := range []string{string(e.Token), e.Function.ResourceToken} {
				if r, ok := whole.Resources[token]; ok {
					r.StateInputs, r.ListInputs = nil, nil
					part.Resources[token] = r
					take(r.InputProperties, r.Properties)
				}
				if f, ok := whole.Functions[token]; ok {
					part.Functions[token] = f
					take(propertiesOf(f.Inputs), propertiesOf(f.Outputs))
				}
			}
		}
		specs = append(specs, &part)
	}
	return specs
}

func propertiesOf(o *schema.ObjectTypeSpec) map[string]schema.PropertySpec {
	if o == nil {
		return nil
	}
	return o.Properties
}

func takeTypes(part, whole *schema.PackageSpec, all ...map[string]schema.PropertySpec) {
	var take func(t *schema.TypeSpec)
	take = func(t *schema.TypeSpec) {
		if t == nil {
			return
		}
		take(t.Items)
		take(t.AdditionalProperties)
		for i := range t.OneOf {
			take(&t.OneOf[i])
		}
		token, _ := url.PathUnescape(strings.TrimPrefix(t.Ref, "#/types/")) // A bad one names no type.
		_, isTaken := part.Types[token]
		if complexType, ok := whole.Types[token]; ok && !isTaken {
			part.Types[token] = complexType
			takeTypes(part, whole, complexType.Properties)
		}
	}
	for _, properties := range all {
		for _, p := range properties {
			take(&p.TypeSpec)
		}
	}
}
