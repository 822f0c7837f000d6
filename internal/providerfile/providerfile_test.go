package providerfile_test

import (
	"testing"

	"github.com/tfadapt/tfadapt/internal/providerfile"
)

func TestParse(t *testing.T) {
	for path, want := range map[string][2]string{
		"bin/terraform-provider-random":              {"random", ""},
		"terraform-provider-random.exe":              {"random", ""},
		"terraform-provider-google-beta_v6.1.0_x5":   {"google-beta", "6.1.0"},
		"terraform-provider-random_3.9.0-rc1_x5.exe": {"random", "3.9.0-rc1"},
		"terraform-provider-random_linux_amd64":      {"random", ""},
		"terraform-provider-random.1":                {"random", ""},
		"random_v3.9.0":                              {"", ""},
		providerfile.Name("aws", "6.46.0"):           {"aws", "6.46.0"},
	} {
		if provider, version := providerfile.Parse(path); [2]string{provider, version} != want {
			t.Errorf("%s: got %q and %q, want %q", path, provider, version, want)
		}
	}
}
