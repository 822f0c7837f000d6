package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// Description is what a provider says of itself.
type Description struct {
	// Schema is in protocol 6's form, whichever protocol the provider speaks.
	Schema *tfprotov6.GetProviderSchemaResponse
	// Identities is keyed by resource type.
	Identities map[string]*tfprotov6.ResourceIdentitySchema
	// Protocol is 5 or 6.
	Protocol int
	// Version is the release that the binary's file name states, without the "v", or empty.
	Version string
}

// Describe starts a provider, fetches its schemas and ends it. The provider is not configured.
//
// A schema can depend on the environment, so a binary runs with env as the whole of its own. Nil means this process's.
func Describe(ctx context.Context, source Source, env []string) (*Description, error) {
	c, err := source(ctx, client.Options{Env: env})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	schema, err := c.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	identities, err := c.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if errors.Is(err, errors.ErrUnsupported) {
		identities = &tfprotov6.GetResourceIdentitySchemasResponse{}
	} else if err != nil {
		return nil, err
	}
	var faults []string
	for _, d := range slices.Concat(schema.Diagnostics, identities.Diagnostics) {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			faults = append(faults, strings.TrimSuffix(d.Summary+": "+d.Detail, ": "))
		}
	}
	info := c.Info()
	if faults != nil {
		return nil, fmt.Errorf("the provider (%s) could not give its schema: %s", info.Origin, strings.Join(faults, "\n"))
	}
	return &Description{Schema: schema, Identities: identities.IdentitySchemas, Protocol: info.Protocol, Version: info.Version}, nil
}
