// Package providerfile knows how a Terraform provider's binary is named, for the generator and the runtime alike.
package providerfile

import (
	"path/filepath"
	"strings"
)

const prefix = "terraform-provider-"

// Name returns the file name of a provider's binary. The version may be empty.
func Name(provider, version string) string {
	if version == "" {
		return prefix + provider
	}
	return prefix + provider + "_v" + version
}

// Parse takes apart a path such as bin/terraform-provider-random_v3.9.0_x5.exe. Either result is empty if the file's
// name does not state it.
func Parse(path string) (provider, version string) {
	file, ok := strings.CutPrefix(strings.TrimSuffix(filepath.Base(path), ".exe"), prefix)
	if !ok {
		return "", ""
	}
	end := strings.IndexAny(file, "_.")
	if end < 0 {
		return file, ""
	}
	version, _, _ = strings.Cut(strings.TrimPrefix(file[end+1:], "v"), "_")
	if file[end] != '_' || version == "" || version[0] < '0' || version[0] > '9' {
		version = ""
	}
	return file[:end], version
}

// Variable returns the environment variable that names a Pulumi package's provider binary.
func Variable(pkg string) string { return "TFADAPT_" + EnvName(pkg) + "_BINARY" }

// EnvName spells a name as it stands in an environment variable.
func EnvName(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }
