package examples

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/tfadapt/tfadapt/gen/internal/convert"
	"github.com/tfadapt/tfadapt/gen/internal/goexample"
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
		return linked{s, s.fromPulumi(nodejs.GenerateProgram)}
	case "python":
		return linked{s, s.fromPulumi(python.GenerateProgram)}
	case "go":
		sdks := sync.OnceValues(func() (goexample.SDKs, error) { return goexample.NewSDKs(s.bound) })
		return linked{s, func(source string) (string, error) {
			all, err := sdks()
			if err != nil {
				return "", err
			}
			return all.Print(source)
		}}
	case "csharp":
		return &hosted{schemas: s, runtime: "dotnet"}
	}
	return &hosted{schemas: s, runtime: language}
}

// linked is a generator in this process.
type linked struct {
	*schemas
	print func(source string) (string, error)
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
	return l.print(program.PCL)
}

// fromPulumi adapts a generator from Pulumi's library.
func (s *schemas) fromPulumi(generate func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)) func(string) (string, error) {
	return func(source string) (string, error) {
		parser := syntax.NewParser()
		err := parser.ParseFile(strings.NewReader(source), "main.pp")
		if err := firstError(parser.Diagnostics, err); err != nil {
			return "", err
		}
		bound, diagnostics, err := pcl.BindProgram(parser.Files, s, pcl.Cache(s.cache))
		if err := firstError(diagnostics, err); err != nil {
			return "", err
		}
		files, diagnostics, err := generate(bound)
		if err := firstError(diagnostics, err); err != nil {
			return "", err
		}
		return onlyFile(files)
	}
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
