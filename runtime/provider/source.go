// Package provider says where a Terraform provider comes from, and opens one for typed use from Go.
//
// [Open] a [Source], and give the result to generated adapters to plan, apply and read. [Import] finds an object that
// exists, and [Save] and [Load] keep its state between runs.
package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/tfadapt/tfadapt/runtime/internal/client"
)

// Source starts a provider: it is a func(context.Context, [SourceOptions]) ([Client], error).
// [Binary], [Linked5] and [Linked6] make one, and a program may write or wrap one.
//
// It is called again whenever a provider has crashed or was stopped.
type Source client.Source

// SourceOptions are what a [Source] is told: the provider's Name, the Pulumi Package, the Env of a child process, and the
// LogLevel and Log function for the provider's logs.
type SourceOptions = client.Options

// Client is a running provider. It has the methods of [tfprotov6.ProviderServer] that the runtime calls, whichever
// protocol the provider speaks, and Info and Close. It must be safe for concurrent use.
//
// The protocol grows, so embed a Client in your own, and override only the methods that you need.
type Client = client.Client

// ClientInfo is what a [Client] says of itself for messages: its Origin, Version and Protocol.
type ClientInfo = client.Info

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
