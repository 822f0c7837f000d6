// Package provider is a Terraform provider for the objects of package world. Its one setting is the world's folder.
package provider

import (
	"context"
	"flag"
	"io"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"

	"github.com/tfadapt/tfadapt/tests/stacks/world"
)

// Address returns the source address of the provider with a name.
func Address(name string) string { return "example.com/tfadapt/" + name }

// Main serves the provider with a name. With -debug it prints a value for TF_REATTACH_PROVIDERS and waits for hosts.
func Main(name string) {
	debug := flag.Bool("debug", false, "wait for hosts to attach")
	flag.Parse()
	var options []tf5server.ServeOpt
	if *debug {
		options = append(options, tf5server.WithManagedDebug())
	}

	sdk := newSDKProvider()
	framework := &frameworkProvider{}
	for _, t := range world.Types {
		switch {
		case t.Provider != name:
		case t.Kind == world.Framework:
			framework.resourceType = t
		default:
			sdk.ResourcesMap[t.Name()] = newSDKResource(t)
		}
	}

	fatal := log.New(log.Writer(), "", 0).Fatal
	log.SetOutput(io.Discard) // SDKv2 logs each attribute that it plans.
	mux, err := tf5muxserver.NewMuxServer(context.Background(), sdk.GRPCProvider, providerserver.NewProtocol5(framework))
	if err != nil {
		fatal(err)
	}
	if err := tf5server.Serve(Address(name), mux.ProviderServer, options...); err != nil {
		fatal(err)
	}
}

// read returns an object's attributes, or nil if it is gone.
func read(w world.World, id string) (world.Attributes, error) {
	contents, err := w.Load()
	if err != nil {
		return nil, err
	}
	object := contents.Find("id", id)
	if object == nil {
		return nil, nil
	}
	return object.Attributes, nil
}
