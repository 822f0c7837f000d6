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
)

const filePrefix = "terraform-provider-"

// Discover is the Source of a plugin that names none. It takes the provider's entry in TF_REATTACH_PROVIDERS, else the
// binary at TFADAPT_<PACKAGE>_BINARY, else terraform-provider-<name> beside this executable, with or without a version.
func Discover(ctx context.Context, o Options) (Client, error) {
	if c, err := reattach(ctx, o.Name); c != nil || err != nil {
		return c, err
	}
	variable := "TFADAPT_" + EnvName(cmp.Or(o.Package, o.Name)) + "_BINARY"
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
		if isNamed(e.Name(), name) && !e.IsDir() {
			found = append(found, e.Name())
		}
	}
	// Among several, pass over the likes of archives and checksums.
	if narrowed := slices.DeleteFunc(slices.Clone(found), func(file string) bool {
		stated, _ := splitFileName(file)
		_, err := executable(filepath.Join(dir, file))
		return stated != name || err != nil
	}); len(narrowed) > 0 {
		found = narrowed
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("the Terraform provider is missing: put %s%s in %s", filePrefix, name, dir)
	case 1:
		return filepath.Join(dir, found[0]), nil
	}
	return "", fmt.Errorf("%s holds several Terraform providers (%s): keep one", dir, strings.Join(found, ", "))
}

// isNamed reports whether a file has the provider's name, and not a longer one such as awscc for aws.
func isNamed(file, name string) bool {
	rest, found := strings.CutPrefix(file, filePrefix+name)
	return found && (rest == "" || rest[0] == '_' || rest[0] == '.')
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
	name, version = splitFileName(filepath.Base(path))
	if target, err := filepath.EvalSymlinks(path); version == "" && err == nil {
		_, version = splitFileName(filepath.Base(target))
	}
	return name, version
}

// splitFileName takes apart a name such as terraform-provider-random_v3.9.0_x5.exe.
func splitFileName(file string) (name, version string) {
	name, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(file, filePrefix), ".exe"), "_")
	version, _, _ = strings.Cut(strings.TrimPrefix(rest, "v"), "_")
	if version == "" || version[0] < '0' || version[0] > '9' {
		version = ""
	}
	return name, version
}
