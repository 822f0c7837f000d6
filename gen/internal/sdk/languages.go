package sdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"path"
	"strings"
	"time"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumisdk "github.com/pulumi/pulumi/sdk/v3"

	"github.com/tfadapt/tfadapt/gen/internal/mergepatch"
	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
)

const tool = "tfadapt"

// compileInPlace lets `npm pack` and `npm publish` run in the folder as it is. The SDK reads its version from the
// package.json beside its code.
const compileInPlace = `{
	"main": "index.js",
	"types": "index.d.ts",
	"files": ["**/*.js", "**/*.d.ts", "NOTICE"],
	"scripts": {"build": "tsc --outDir . --sourceMap false", "prepack": "npm run build"}
}`

func nodeSDK(spec *schema.PackageSpec) (tree, error) {
	bound, err := pulumischema.Bind(spec)
	if err != nil {
		return nil, err
	}
	generated, err := nodejs.GeneratePackage(tool, bound, nil, nil, false, nil)
	if err != nil {
		return nil, err
	}
	merged, err := mergepatch.Apply(generated["package.json"], []byte(compileInPlace))
	if err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, append(merged, '\n'), "", "    ")
	generated["package.json"] = indented.Bytes()
	return generated, err
}

func pythonSDK(spec *schema.PackageSpec) (tree, error) {
	bound, err := pulumischema.Bind(spec)
	if err != nil {
		return nil, err
	}
	generated, err := python.GeneratePackage(tool, bound, nil, nil)
	if err == nil && generated["README.md"] == nil {
		generated["README.md"] = []byte(spec.Description + "\n") // pyproject.toml names it.
	}
	return generated, err
}

const goMod = `module %s

go 1.26.6

require (
	github.com/blang/semver v3.5.1+incompatible
	github.com/pulumi/pulumi/sdk/v3 v%s
)
`

// goSDK makes the SDK a module of its own, so that its users do not inherit the plugin's requirements.
func goSDK(spec *schema.PackageSpec, importPath string) (tree, error) {
	bound, err := pulumischema.Bind(spec)
	if err != nil {
		return nil, err
	}
	generated, err := gogen.GeneratePackage(tool, bound, nil)
	if err != nil {
		return nil, err
	}
	folder := "go/" + path.Base(importPath)
	if generated["doc.go"] != nil { // With rootPackageName, the generator leaves the folder out.
		generated = below(folder, generated)
	} else {
		generated = below("go", generated)
	}
	module, isUsual := strings.CutSuffix(importPath, "/"+folder)
	file := "go.mod"
	if !isUsual {
		file = folder + "/go.mod"
	}
	generated[file] = fmt.Appendf(nil, goMod, module, pulumisdk.Version)
	return generated, nil
}

// serveBlankLogo keeps the .NET generator offline. It would download Pulumi's logo for a package that has none.
func serveBlankLogo(spec *schema.PackageSpec) (stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = png.Encode(w, image.NewAlpha(image.Rect(0, 0, 1, 1)))
	})}
	go func() { _ = server.Serve(listener) }() // A failure shows in the host's reply.
	spec.LogoURL = "http://" + listener.Addr().String() + "/logo.png"
	return func() { _ = server.Close() }, nil
}
