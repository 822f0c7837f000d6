// Terraform-provider-depot serves the example provider as a binary. With -debug it prints a value for
// TF_REATTACH_PROVIDERS and waits for hosts to attach.
package main

import (
	"flag"
	"log"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/tfadapt/tfadapt/tests/depot/provider"
)

// release is set with -ldflags=-X=main.release=N to build an earlier one.
var release = "3"

func main() {
	debug := flag.Bool("debug", false, "wait for hosts to attach")
	flag.Parse()
	number, err := strconv.Atoi(release)
	if err != nil {
		log.Fatal(err)
	}
	var options []tf6server.ServeOpt
	if *debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	if err := tf6server.Serve("example.com/tfadapt/depot", provider.Server(provider.Release(number)), options...); err != nil {
		log.Fatal(err)
	}
}
