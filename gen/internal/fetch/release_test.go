package fetch

import (
	"os"
	"strings"
	"testing"
)

const frozenLock = "testdata/provider1.lock"

func TestFrozenLock(t *testing.T) {
	data, err := os.ReadFile(frozenLock)
	must(t, err)
	r, err := ReadLock(frozenLock, data)
	must(t, err)
	if r.String() != "registry.example.com/acme/thing 1.2.0" || r.SignedBy != "0123456789ABCDEF" ||
		len(r.Hashes["linux_amd64"]) != 2 || len(r.Hashes["darwin_arm64"]) != 1 {
		t.Errorf("got %+v", r)
	}
	if string(r.Lock()) != string(data) {
		t.Errorf("it is written as\n%s", r.Lock())
	}
	for edit, want := range map[[2]string]string{
		{`"format": 1`, `"format": 2`}: "upgrade tfadapt",
		{"1.2.0", "../1.2.0"}:          "not a version",
		{"acme/", "acme/../"}:          "not a provider's address",
		{"darwin_", "../darwin_"}:      "malformed",
		{"h1:", "h1:x"}:                "malformed",
		{"{", "<<<<<<<"}:               "restore it from version control",
	} {
		_, err := ReadLock("provider.lock", []byte(strings.Replace(string(data), edit[0], edit[1], 1)))
		fails(t, err, "provider.lock", want)
	}
}

func FuzzRelease(f *testing.F) {
	data, _ := os.ReadFile(frozenLock)
	f.Add(string(data))
	f.Add(">= v1.0, < 2.0.0-rc1, != 1.5")
	f.Add("~> 99999999999999999999")
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ReadLock("provider.lock", []byte(text)); err == nil {
			_, err := ReadLock("provider.lock", r.Lock())
			must(t, err)
		}
		if c, err := ParseConstraint(text); err == nil {
			if newest := c.newest([]string{"1.0.0", text}); strings.ContainsAny(newest, `/\`) {
				t.Errorf("the version %q would make a path", newest)
			}
		}
		parseChecksums([]byte(text))
	})
}
