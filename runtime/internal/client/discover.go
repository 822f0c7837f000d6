package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// Discover is the Source of a plugin that names none. It takes the provider's entry in TF_REATTACH_PROVIDERS, else the
// binary at TFADAPT_<PACKAGE>_BINARY, else terraform-provider-<name> beside this executable, with or without a version.
func Discover(ctx context.Context, o Options) (Client, error) {
	return ReattachOr(findBinary)(ctx, o)
}

func findBinary(ctx context.Context, o Options) (Client, error) {
	variable := providerfile.Variable(cmp.Or(o.Package, o.Name))
	if path := os.Getenv(variable); path != "" {
		c, err := Binary(path)(ctx, o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variable, err)
		}
		return c, nil
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	var path string
	if err == nil {
		path, err = findIn(filepath.Dir(self), o.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("%w, or set %s to the provider's path", err, variable)
	}
	return Binary(path)(ctx, o)
}

func findIn(dir, name string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("looking for the Terraform provider: %w: mend that", err)
	}
	var found []string
	for _, e := range entries {
		if stated, _ := providerfile.Parse(e.Name()); stated == name && !e.IsDir() {
			found = append(found, e.Name())
		}
	}
	// Among several, pass over the likes of archives and checksums.
	runnable := slices.DeleteFunc(slices.Clone(found), func(file string) bool {
		_, err := executable(filepath.Join(dir, file))
		return err != nil
	})
	if len(runnable) > 0 {
		found = runnable
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("the Terraform provider is missing: put %s in %s", providerfile.Name(name, ""), dir)
	case 1:
		return filepath.Join(dir, found[0]), nil
	}
	return "", fmt.Errorf("%s holds several Terraform providers (%s): keep one", dir, strings.Join(found, ", "))
}

// executable returns the absolute path of a provider's binary, or says why that cannot be run.
func executable(path string) (string, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if found, err := exec.LookPath(path); err == nil {
			return filepath.Abs(found)
		}
		return "", fmt.Errorf("the provider binary %s does not exist", path)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("the provider binary: %w", err)
	case info.IsDir():
		return "", fmt.Errorf("%s is a folder: name the provider binary in it", path)
	case strings.EqualFold(filepath.Ext(path), ".zip"):
		return "", fmt.Errorf("%s is an archive: unpack it and name the provider binary in it", path)
	case runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		return "", fmt.Errorf("the provider binary %s is not executable: run chmod +x on it", path)
	}
	return filepath.Abs(path)
}

// parseFileName reads a provider's name and version from its file's name, or from that of the file it links to.
func parseFileName(path string) (name, version string) {
	name, version = providerfile.Parse(path)
	if target, err := filepath.EvalSymlinks(path); version == "" && err == nil {
		_, version = providerfile.Parse(target)
	}
	return name, version
}
