package plugin

import (
	"context"
	"time"

	"github.com/tfadapt/tfadapt/internal/parameterize"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/server"
)

// MainParameterized is the main of pulumi-resource-tfadapt, and is of no use to other programs. It does not return.
func MainParameterized(p parameterize.Plugin) {
	load := p.Load
	p.Load = func(ctx context.Context, r parameterize.Request) (parameterize.Result, error) {
		result, err := load(ctx, r)
		time.AfterFunc(startUp, tuneForRelaying)
		return result, err
	}
	program{name: p.Name, version: p.Version, serve: func(ctx context.Context, o server.Options) error {
		own := server.NewParameterized(p, o)
		defer own.Close()
		return serve(ctx, own, own.Guards()...)
	}}.main()
}
