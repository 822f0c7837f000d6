package examples

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/tfadapt/tfadapt/gen/internal/convert"
	"github.com/tfadapt/tfadapt/gen/internal/host"
)

// A generator turns PCL into one language.
type generator interface {
	start(ctx context.Context) error
	generate(ctx context.Context, program *convert.Program) (string, error)
	close()
}

func newGenerator(language string, s *schemas) generator {
	switch language {
	case "typescript":
		return linked{s, nodejs.GenerateProgram}
	case "python":
		return linked{s, python.GenerateProgram}
	case "go":
		return linked{s, func(program *pcl.Program) (map[string][]byte, hcl.Diagnostics, error) {
			pcl.MapProvidersAsResources(program)
			return gogen.GenerateProgram(program)
		}}
	case "csharp":
		return &hosted{schemas: s, runtime: "dotnet"}
	}
	return &hosted{schemas: s, runtime: language}
}

// linked is a generator from Pulumi's Go library.
type linked struct {
	*schemas
	print func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)
}

func (l linked) start(context.Context) error { return l.bind() }
func (linked) close()                        {}

func (l linked) generate(_ context.Context, program *convert.Program) (code string, err error) {
	l.inUse.Lock()
	defer l.inUse.Unlock()
	defer func() {
		if recover() != nil {
			err = errors.New("the generator crashed")
		}
	}()
	parser := syntax.NewParser()
	if err := parser.ParseFile(strings.NewReader(program.PCL), "main.pp"); err != nil {
		return "", err
	}
	if err := firstError(parser.Diagnostics, nil); err != nil {
		return "", err
	}
	bound, diagnostics, err := pcl.BindProgram(parser.Files, l.schemas, pcl.Cache(l.cache))
	if err := firstError(diagnostics, err); err != nil {
		return "", err
	}
	files, diagnostics, err := l.print(bound)
	if err := firstError(diagnostics, err); err != nil {
		return "", err
	}
	return onlyFile(files)
}

func firstError(diagnostics hcl.Diagnostics, err error) error {
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError {
			return errors.New(d.Summary)
		}
	}
	return err
}

func onlyFile(files map[string][]byte) (code string, err error) {
	if len(files) != 1 {
		return "", fmt.Errorf("the generator wrote %d files", len(files))
	}
	for _, data := range files {
		code = string(data)
	}
	return code, nil
}

// hosted is a generator in a language host.
type hosted struct {
	*schemas
	runtime string
	host    *host.Host
}

func (h *hosted) start(ctx context.Context) (err error) {
	h.host, err = host.Start(ctx, h.runtime)
	return err
}

func (h *hosted) close() {
	if h.host != nil {
		h.host.Close()
	}
}

func (h *hosted) generate(ctx context.Context, program *convert.Program) (string, error) {
	files, err := h.host.Program(ctx, program.PCL, h.only(program.Entries))
	if err != nil {
		return "", err
	}
	return onlyFile(files)
}
