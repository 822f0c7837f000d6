// Package provider says where a Terraform provider comes from, and opens one for typed use from Go.
package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// Source is a way to reach a provider. [Binary], [Linked5] and [Linked6] make one.
type Source client.Source

// Binary runs the provider at path as a child process, which never outlives this one.
// A bare name that is not in the current folder is sought on PATH.
func Binary(path string) Source { return Source(client.Binary(path)) }

// Linked5 runs a provider of protocol 5 in this process: an SDKv2 provider's GRPCProvider, the Plugin Framework's
// providerserver.NewProtocol5, or a mux's ProviderServer.
//
// Providers write to the standard logger. While one is open, lines there with a level such as [DEBUG] are taken as
// its own and shown only under TF_LOG.
func Linked5(newServer func() tfprotov5.ProviderServer) Source {
	return Source(client.Linked5(newServer))
}

// Linked6 is [Linked5] for protocol 6.
func Linked6(newServer func() tfprotov6.ProviderServer) Source {
	return Source(client.Linked6(newServer))
}
