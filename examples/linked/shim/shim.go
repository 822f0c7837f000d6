// Package shim exports a provider that upstream keeps under internal/. Go allows the import because this module's path
// lies below upstream's.
package shim

import (
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-provider-time/internal/provider"
)

// NewServer returns the time provider.
func NewServer() tfprotov6.ProviderServer { return providerserver.NewProtocol6(provider.New())() }
