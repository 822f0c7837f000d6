package cliconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const inHCL = `
# Settings that are not about providers are passed over.
disable_checkpoint = true
plugin_cache_dir   = "$HOME/cache"

credentials "App.Example.com" {
  token = "from-file"
}

provider_installation {
  dev_overrides {
    "acme/mine" = "/work/mine"
  }
  filesystem_mirror {
    path    = "/mirror"
    include = ["example.com/*/*", "acme/*"]
  }
  network_mirror {
    url     = "https://mirror.example.com/"
    exclude = ["example.com/*/*"]
  }
  direct {
    exclude = ["*/acme/*"]
  }
}
`

const inJSON = `{
  "plugin_cache_dir": "${HOME}/cache",
  "credentials": {"app.example.com": {"token": "from-file"}},
  "provider_installation": [{
    "dev_overrides": [{"acme/mine": "/work/mine"}],
    "filesystem_mirror": [{"path": "/mirror", "include": ["example.com/*/*", "acme/*"]}],
    "network_mirror": [{"url": "https://mirror.example.com/", "exclude": ["example.com/*/*"]}],
    "direct": [{"exclude": ["*/acme/*"]}]
  }]
}`

// load reads files in a new home folder.
func load(t *testing.T, files map[string]string) (*Config, error) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, variable := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "TF_PLUGIN_CACHE_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, "")
	}
	for name, text := range files {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o755))
	}
	return Load()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func address(t *testing.T, text string) Address {
	a, err := ParseAddress(text)
	must(t, err)
	return a
}

func expectToken(t *testing.T, c *Config, host, want string) {
	t.Helper()
	if got, err := c.Token(t.Context(), host); got != want || err != nil {
		t.Errorf("the token for %s is %q (%v), want %q", host, got, err, want)
	}
}

func TestEachSpellingGivesTheSameConfiguration(t *testing.T) {
	for _, text := range []string{inHCL, inJSON, "\ufeff" + strings.ReplaceAll(inHCL, "\n", "\r\n")} {
		c, err := load(t, map[string]string{".terraformrc": text})
		must(t, err)
		for provider, want := range map[string][]Kind{
			"hashicorp/random":                 {NetworkMirror, Direct},
			"acme/thing":                       {FilesystemMirror, NetworkMirror},
			"registry.terraform.io/Acme/thing": {FilesystemMirror, NetworkMirror},
			"other.example.com/acme/thing":     {NetworkMirror},
			"example.com/some/thing":           {FilesystemMirror, Direct},
		} {
			var got []Kind
			for _, m := range c.Methods(address(t, provider)) {
				got = append(got, m.Kind)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s: %s", provider, diff)
			}
		}
		if c.DevOverride(address(t, "acme/mine")) != "/work/mine" || c.DevOverride(address(t, "acme/thing")) != "" {
			t.Errorf("overrides: %v", c.overrides)
		}
		if c.PluginCacheDir != os.Getenv("HOME")+"/cache" {
			t.Errorf("the plugin cache is %s", c.PluginCacheDir)
		}
		expectToken(t, c, "app.example.com:443", "from-file")
		expectToken(t, c, "app.example.com:8443", "")
		expectToken(t, c, "example.com", "")
	}
}

func TestWhereTokensComeFrom(t *testing.T) {
	t.Setenv("TF_TOKEN_my__registry_example_com", "from-variable")
	c, err := load(t, map[string]string{
		".tofurc": `credentials "my-registry.example.com" { token = "loses" }` + "\n" +
			`credentials_helper "safe" { args = ["-x"] }`,
		".terraformrc":                                    `credentials "login.example.com" { token = "unread" }`,
		".terraform.d/credentials.tfrc.json":              `{"credentials": {"login.example.com": {"token": "from-login"}}}`,
		".terraform.d/plugins/terraform-credentials-safe": "#!/bin/sh\necho \"{\\\"token\\\": \\\"$*\\\"}\"\n",
	})
	must(t, err)
	expectToken(t, c, "my-registry.example.com", "from-variable")
	expectToken(t, c, "login.example.com", "from-login")
	expectToken(t, c, "example.com", "-x get example.com")
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"\ncredentials \"a.com\" { token = s3cret }":                      ".tofurc:2: this is not valid HCL",
		`credentials "a.com" { token = "s3cret }`:                         "this is not valid HCL",
		`credentials "https://a.com" { token = "s3cret" }`:                "must be a host name",
		`provider_installation { network_miror {} }`:                      `the nearest is "network_mirror"`,
		`provider_installation { network_mirror { url = "http://a.b" } }`: "starts with https://",
		`provider_installation { filesystem_mirror {} }`:                  "needs a path",
		`provider_installation { direct { include = ["a/b*"] } }`:         "is not a pattern",
		`provider_installation { dev_overrides { "a/*" = "/x" } }`:        "is not an override",
		"a = " + strings.Repeat("[", 100_000):                             "more than the limit",
	} {
		_, err := load(t, map[string]string{".tofurc": text})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.80s: want %q, got %v", text, want, err)
		}
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"random":                    "registry.opentofu.org/hashicorp/random",
		"\tDataDog/datadog\n":       "registry.opentofu.org/datadog/datadog",
		"Example.com:443/acme/a-b":  "example.com/acme/a-b",
		"localhost:8443/acme/thing": "localhost:8443/acme/thing",
	} {
		if got := address(t, text).String(); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
	for _, text := range []string{
		"", "a/b/c/d", "../acme/thing", "acme/..", "-/thing", "acme/thing@1.0", "https://me:s3cret@a.com/b/c",
		"\u00ad", "\u00ad/thing", "\u00ad/acme/thing", "acme/\uff0e\uff0e", "acme/a\uff0eb", "\uff0e\uff0e/acme/thing", "l\x85/acme/thing",
	} {
		if a, err := ParseAddress(text); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gave %s, %v", text, a, err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(inHCL)
	f.Add(inJSON)
	f.Add("example.com:1/acme/thing")
	f.Fuzz(func(t *testing.T, text string) {
		c := &Config{tokens: map[string]string{}, Registries: map[string]string{}}
		_ = c.add("tfrc", []byte(text))
		if a, err := ParseAddress(text); err == nil && (!filepath.IsLocal(a.String()) || filepath.Clean(a.String()) != a.String()) {
			t.Errorf("the address %s would lead out of a cache", a)
		}
	})
}
