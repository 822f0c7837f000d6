// Package deploy runs a Go program through the Automation API, which needs no language host.
package deploy

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Main deploys program to a new stack, requires an empty preview, and prints the outputs as JSON.
func Main(program pulumi.RunFunc) {
	if err := run(context.Background(), program); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, program pulumi.RunFunc) error {
	stack, err := auto.NewStackInlineSource(ctx, "test", "test", program, auto.WorkDir("."))
	if err != nil {
		return err
	}
	result, err := stack.Up(ctx)
	if err != nil {
		return err
	}
	if _, err := stack.Preview(ctx, optpreview.ExpectNoChanges()); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result.Outputs)
}
