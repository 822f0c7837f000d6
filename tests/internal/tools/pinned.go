package tools

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// pin is a Go program whose version is fixed by a module under tests/tools.
type pin struct {
	folder, module, command string
	// preferPath lets the user's own copy stand in, because the build is long.
	preferPath bool
}

var pins = []pin{
	{"pulumi", "github.com/pulumi/pulumi/pkg/v3", "/cmd/pulumi", true},
	// The language hosts are in one module, so that they share most of a build.
	{"hosts", "github.com/pulumi/pulumi-yaml", "/cmd/pulumi-language-yaml", true},
	{"hosts", "github.com/pulumi/pulumi-java", "/pkg/cmd/pulumi-language-java", true},
	{"hosts", "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3", "", true},
	{"dev", "github.com/rhysd/actionlint", "/cmd/actionlint", false},
	{"time", "github.com/hashicorp/terraform-provider-time", "", false},
	{"dev", "gotest.tools/gotestsum", "", false},
	{"dev", "golang.org/x/exp", "/cmd/apidiff", false},
	{"lint", "github.com/golangci/golangci-lint/v2", "/cmd/golangci-lint", false},
}

// Pinned returns the path of a program in pins. Outside CI, Pulumi's come from PATH if they are there.
func Pinned(name string) (string, error) {
	for _, p := range pins {
		if path.Base(strings.TrimSuffix(p.module+p.command, "/v3")) != name {
			continue
		}
		if found, err := exec.LookPath(name); err == nil && p.preferPath && !InCI() {
			return found, nil
		}
		return p.build(name)
	}
	return "", fmt.Errorf("no module under tests/tools pins %q", name)
}

// InCI reports whether this is a run that may skip nothing.
func InCI() bool { return os.Getenv("CI") == "true" }

func (p pin) build(name string) (string, error) {
	source := filepath.Join(Root(), "tests", "tools", p.folder)
	gomod, err := os.ReadFile(filepath.Join(source, "go.mod"))
	if err != nil {
		return "", err
	}
	required := regexp.MustCompile(regexp.QuoteMeta(p.module) + ` (v\S+)`).FindSubmatch(gomod)
	if required == nil {
		return "", fmt.Errorf("%s/go.mod does not require %s", source, p.module)
	}
	version := string(required[1])
	dir, err := InCache("tools", name+"-"+version, func(dir string) error {
		binary := filepath.Join(dir, name)
		if exists(binary) {
			return nil
		}
		fmt.Fprintf(os.Stderr, "Building %s %s into %s. This happens once and can take minutes.\n", name, version, dir)
		// The Automation API refuses a CLI that does not know its version.
		flags := "-ldflags=-s -w"
		if name == "pulumi" {
			flags += " -X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=" + version
		}
		if _, err := Run(source, "go", "build", flags, "-o", binary+".partial", p.module+p.command); err != nil {
			return err
		}
		return os.Rename(binary+".partial", binary)
	})
	return filepath.Join(dir, name), err
}
