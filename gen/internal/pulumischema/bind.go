package pulumischema

import (
	"context"
	"errors"
	"fmt"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Bind has Pulumi check the schema's tokens, names, references and defaults. As the CLI does, it lets an opaque type pass.
func Bind(spec *schema.PackageSpec) (*schema.Package, error) {
	bound, err := schema.ImportSpec(*spec, nil, noLoader{}, schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return nil, fmt.Errorf("the names and settings make a schema that Pulumi refuses: %w", err)
	}
	return bound, nil
}

// noLoader keeps the binder from looking for plugins. A generated schema refers to no other package.
type noLoader struct{}

func (noLoader) LoadPackage(string, *semver.Version) (*schema.Package, error) {
	return nil, errors.ErrUnsupported
}

func (noLoader) LoadPackageV2(context.Context, *schema.PackageDescriptor) (*schema.Package, error) {
	return nil, errors.ErrUnsupported
}
