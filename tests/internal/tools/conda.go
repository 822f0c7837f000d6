package tools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// providerVersions are the releases that the examples were dumped from and that tests get unless they ask for another.
var providerVersions = map[string]string{
	"archive": "2.8.0", "aws": "6.46.0", "cloudinit": "2.4.0", "helm": "3.1.2", "kubernetes": "3.1.0", "local": "2.9.0",
	"null": "3.3.0", "postgresql": "1.26.0", "random": "3.9.0", "restapi": "3.0.0", "tls": "4.3.0",
}

// Conda returns the prefix that holds a conda-forge package, and any others that it needs to run.
// The error is [ErrUnavailable] if the package is not cached and there is no micromamba.
func Conda(name, version string, others ...string) (string, error) {
	return InCache("conda", name+"-"+version, func(prefix string) error {
		// A prefix cannot be moved into place when it is whole, since its files hold its path.
		marker := filepath.Join(prefix, ".installed")
		if exists(marker) {
			return nil
		}
		if err := Install(prefix, name, version, others...); err != nil {
			return err
		}
		return os.WriteFile(marker, nil, 0o644)
	})
}

// Install makes a new prefix with a conda-forge package, in place of whatever is there.
func Install(prefix, name, version string, others ...string) error {
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return fmt.Errorf("%s %s is %w: micromamba, which installs it, is not on PATH", name, version, ErrUnavailable)
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Installing %s %s into %s.\n", name, version, prefix)
	args := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", name + "=" + version}
	_, err = Run("", micromamba, append(args, others...)...)
	return err
}

// Provider returns the path of a Terraform provider's binary. An empty version means the usual one.
func Provider(name, version string) (string, error) {
	binary := "terraform-provider-" + name
	if version == "" {
		if name == "time" {
			return Pinned(binary)
		}
		version = providerVersions[name]
		if version == "" {
			return "", fmt.Errorf("%s has no usual version: name one", binary)
		}
	}
	prefix, err := Conda(binary, version)
	if err != nil {
		return "", err
	}
	// The layout is plugins/HOST/NAMESPACE/NAME/VERSION/PLATFORM.
	found, _ := filepath.Glob(filepath.Join(prefix, "plugins", "*", "*", "*", "*", "*", binary+"*"))
	if len(found) == 0 {
		return "", fmt.Errorf("%s holds no %s", prefix, binary)
	}
	return found[0], nil
}
