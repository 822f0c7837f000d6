// Package release builds the archive that `pulumi plugin install` takes.
package release

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/tfadapt/tfadapt/gen/internal/dump"
	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/repo"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// Options say what goes into the archive.
type Options struct {
	// OS and Arch are as GOOS and GOARCH.
	OS, Arch string
	// All stands for each platform that the locked release has.
	All bool
	// Version overrides that of the settings.
	Version string
	// Binary is the provider's. With Linked there is none. Without either, the locked release is fetched.
	Binary string
	Linked bool
	// Fallback is another plugin's binary.
	Fallback string
	// Include are other files, such as licences.
	Include []string
	// Dir is the folder for the archive.
	Dir string
}

// Package builds the repo's plugin, and prints the path of each archive.
func Package(ctx context.Context, r *repo.Repo, o Options, paths, status io.Writer) error {
	version, err := r.ReleaseVersion(o.Version)
	if err != nil {
		return err
	}
	o.Version = version
	plan, err := r.Plan()
	if err != nil {
		return err
	}
	if err := plan.Stale(); err != nil {
		return err
	}
	ctx, stop := files.Interruptible(ctx)
	defer stop()
	targets, err := o.targets(ctx, r, status)
	if err != nil {
		return err
	}
	var archives []string
	for _, t := range targets {
		path, err := t.build(ctx, r)
		if err != nil {
			return err
		}
		fmt.Fprintln(paths, path)
		archives = append(archives, path)
	}
	if !o.All {
		return nil
	}
	return writeChecksums(ctx, filepath.Join(o.Dir, fmt.Sprintf("pulumi-resource-%s-v%s-checksums.txt", r.Name, o.Version)), archives)
}

// writeChecksums writes the file that `sha256sum --check` reads.
func writeChecksums(ctx context.Context, path string, archives []string) error {
	var list []byte
	for _, archive := range archives {
		data, err := os.ReadFile(archive)
		if err != nil {
			return err
		}
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(data), filepath.Base(archive))
	}
	return files.Apply(ctx, []files.Edit{{Path: path, New: list}})
}

// build returns the path of the archive.
func (o target) build(ctx context.Context, r *repo.Repo) (string, error) {
	version := o.Version
	command := "pulumi-resource-" + r.Name
	contents, err := o.contents(r, o.exe(command))
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "tfadapt-package")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, command)
	contents[o.exe(command)] = entry{built, true}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o", built, "./cmd/"+command)
	// A plugin built with cgo would need this machine's C library. The caller may still ask for that.
	build.Env = slices.Concat([]string{"CGO_ENABLED=0"}, os.Environ(), []string{"GOOS=" + o.OS, "GOARCH=" + o.Arch})
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building ./cmd/%s for %s/%s: %w\n%s", command, o.OS, o.Arch, err, output)
	}
	path := filepath.Join(o.Dir, fmt.Sprintf("%s-v%s-%s-%s.tar.gz", command, version, o.OS, o.Arch))
	return path, writeArchive(ctx, path, contents)
}

func (o Options) exe(name string) string {
	if o.OS == "windows" {
		return name + ".exe"
	}
	return name
}

type entry struct {
	path       string
	executable bool
}

// contents checks what goes beside the plugin, and returns it by its name in the archive.
func (o target) contents(r *repo.Repo, plugin string) (map[string]entry, error) {
	contents := map[string]entry{plugin: {}}
	if !o.Linked {
		binary := locate(o.Binary)
		if err := checkPlatform(binary, o.OS, o.Arch); err != nil {
			return nil, err
		}
		name, err := providerFile(r, binary)
		if err != nil {
			return nil, err
		}
		contents[o.exe(name)] = entry{binary, true}
	}
	if o.Fallback != "" {
		o.Fallback = locate(o.Fallback)
		if err := checkPlatform(o.Fallback, o.OS, o.Arch); err != nil {
			return nil, err
		}
		contents[o.exe("fallback")] = entry{o.Fallback, true}
	}
	for _, path := range o.Include {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("--include: %w", err)
		}
		if _, taken := contents[info.Name()]; taken || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("--include: %s must be a file whose name nothing else in the archive has", path)
		}
		contents[info.Name()] = entry{path, info.Mode()&0o111 != 0}
	}
	return contents, o.addCompanions(contents)
}

// locate seeks on PATH a bare name that is not in the current folder, as init and dump do.
func locate(binary string) string {
	if _, err := os.Stat(binary); err != nil {
		if found, err := exec.LookPath(binary); err == nil {
			return found
		}
	}
	return binary
}

// providerFile returns the binary's name in the archive. It refuses one whose own name does not fit the dump.
func providerFile(r *repo.Repo, binary string) (string, error) {
	p, err := dump.Read(r.Input.Dump.Name, r.Input.Dump.Data, r.Provider)
	if err != nil {
		return "", err
	}
	name, version := providerfile.Parse(binary)
	dumped := cmp.Or(p.Extra, &dump.Extra{}).ProviderVersion
	if name != "" && name != r.Provider || version != "" && dumped != "" && version != dumped {
		return "", fmt.Errorf("%s is not the provider that %s came from (%s): give that one, or move to this one with "+
			"`tfadapt dump --generate --binary`", binary, r.Dump, strings.TrimSpace(r.Provider+" "+dumped))
	}
	version = cmp.Or(version, dumped)
	if _, err := semver.ParseTolerant(version); err != nil {
		version = "" // It comes from a dump, and must not make a path of the file's name.
	}
	return providerfile.Name(r.Provider, version), nil
}
