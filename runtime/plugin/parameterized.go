package plugin

import (
	"context"

	"github.com/tfadapt/tfadapt/internal/parameterize"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
)

// MainParameterized is the main of pulumi-resource-tfadapt, and is of no use to other programs. It does not return.
func MainParameterized(p parameterize.Plugin) {
	program{name: p.Name, version: p.Version, serve: func(ctx context.Context, o server.Options) error {
		own := server.NewParameterized(p, o)
		defer own.Close()
		return serve(ctx, own, own.Guards()...)
	}}.main()
}
