// Command pulumi-resource-random is the random example with a hand-written fallback. Tests choose how with SETUP and KEEP.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/tfadapt/tfadapt/generated/random"
	"github.com/tfadapt/tfadapt/runtime/plugin"
)

func main() {
	if filepath.Base(os.Args[0]) == "fallback" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			log.Fatal(err)
		}
		server := grpc.NewServer()
		rpc.RegisterResourceProviderServer(server, &byHand{})
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		log.Fatal(server.Serve(listener))
	}
	fallback := plugin.WithFallback(func(string) (rpc.ResourceProviderServer, error) { return &byHand{}, nil })
	if os.Getenv("SETUP") == "binary" {
		fallback = plugin.WithFallbackBinary(strings.Fields(os.Getenv("PARAMETERS"))...)
	}
	plugin.Main(&random.Package, fallback, plugin.Only(func(name string) bool { return name != os.Getenv("KEEP") }))
}
