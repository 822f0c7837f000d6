// Package cliconfig reads what a user has set up for OpenTofu or Terraform to install providers: mirrors, tokens,
// overrides and the plugin cache.
package cliconfig

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/files"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

const maxSize = 1 << 20

// Config is the CLI configuration. Settings that have nothing to do with installing providers are passed over.
type Config struct {
	// PluginCacheDir is empty if there is none.
	PluginCacheDir string
	// Installation is the place of the provider_installation block, or empty.
	Installation string
	// Registries has the URL of each registry that a host block gives, in place of service discovery.
	Registries map[string]string

	methods   []Method
	overrides []override
	tokens    map[string]string
	helper    helper
}

// Kind is the name of a block in provider_installation.
type Kind string

// The kinds of method.
const (
	Direct           Kind = "direct"
	FilesystemMirror Kind = "filesystem_mirror"
	NetworkMirror    Kind = "network_mirror"
	OCIMirror        Kind = "oci_mirror"
)

// Method is one place to install providers from.
type Method struct {
	Kind Kind
	// At is its place in the file.
	At string
	// Path is a filesystem mirror's, and URL a network mirror's.
	Path string
	URL  *url.URL

	include, exclude []pattern
}

type override struct {
	pattern
	folder string
}

// Load reads the user's files and environment variables.
func Load() (*Config, error) {
	c := &Config{tokens: map[string]string{}, Registries: map[string]string{}}
	for _, file := range configFiles() {
		data, err := files.Read(file, maxSize)
		if err != nil {
			// To go on without it could take from a public registry what should come from a mirror.
			return nil, fmt.Errorf("reading the Terraform CLI configuration: %w; mend it, or point TF_CLI_CONFIG_FILE to another", err)
		}
		if err := c.add(file, data); err != nil {
			return nil, err
		}
	}
	c.addTokenVariables()
	c.PluginCacheDir = cmp.Or(os.Getenv("TF_PLUGIN_CACHE_DIR"), c.PluginCacheDir)
	return c, nil
}

// Methods returns those of the provider_installation block that cover a provider.
func (c *Config) Methods(a Address) []Method {
	covers := func(p pattern) bool { return p.matches(a) }
	return slices.DeleteFunc(slices.Clone(c.methods), func(m Method) bool {
		included := len(m.include) == 0 || slices.ContainsFunc(m.include, covers)
		return !included || slices.ContainsFunc(m.exclude, covers)
	})
}

// DevOverride returns the folder that dev_overrides gives for a provider, or nothing.
func (c *Config) DevOverride(a Address) string {
	for _, o := range c.overrides {
		if o.matches(a) {
			return o.folder
		}
	}
	return ""
}

func (c *Config) add(file string, data []byte) error {
	data, err := text.Decode(file, data, maxSize)
	if err != nil {
		return err
	}
	root, err := parse(file, data)
	if err != nil {
		return err
	}
	c.PluginCacheDir = cmp.Or(c.PluginCacheDir, os.ExpandEnv(root.text("plugin_cache_dir")))
	for _, block := range root.children {
		for _, labelled := range block.children {
			if err := c.addLabelled(block.key, labelled); err != nil {
				return err
			}
		}
	}
	blocks := root.find("provider_installation")
	if len(blocks) > 0 && c.Installation != "" {
		return fmt.Errorf("%s: there is a provider_installation block at %s too; keep one", blocks[0].at, c.Installation)
	}
	for _, block := range blocks {
		c.Installation = block.at
		for _, method := range block.children {
			if err := c.addMethod(method); err != nil {
				return fmt.Errorf("%s: %w", method.at, err)
			}
		}
	}
	return nil
}

// addLabelled takes a block such as `credentials "example.com" {}`.
func (c *Config) addLabelled(kind string, block node) error {
	if kind == "credentials_helper" {
		c.helper = helper{name: block.key, at: block.at, args: block.texts("args")}
	}
	if kind != "credentials" && kind != "host" {
		return nil
	}
	host, err := parseHost(block.key)
	if err != nil {
		return fmt.Errorf("%s: the label of a %s block must be a host name, with no https:// and no path", block.at, kind)
	}
	if token := block.text("token"); token != "" {
		c.tokens[host] = strings.TrimSpace(token)
	}
	for _, services := range block.find("services") {
		if registry := services.text("providers.v1"); registry != "" {
			c.Registries[host] = registry
		}
	}
	return nil
}

func (c *Config) addMethod(block node) (err error) {
	if block.key == "dev_overrides" {
		return c.addOverrides(block)
	}
	m := Method{Kind: Kind(block.key), At: block.at, Path: block.text("path")}
	switch m.Kind {
	case Direct, OCIMirror:
	case FilesystemMirror:
		if m.Path == "" {
			return fmt.Errorf("%s needs a path", m.Kind)
		}
	case NetworkMirror:
		m.URL, err = url.Parse(block.text("url"))
		if err != nil || m.URL.Scheme != "https" || m.URL.Host == "" {
			return fmt.Errorf("%s needs a url that starts with https://", m.Kind)
		}
	default:
		kinds := []string{string(Direct), string(FilesystemMirror), string(NetworkMirror), "dev_overrides"}
		return fmt.Errorf("%+q is no way to install providers%s", block.key, text.Suggest(block.key, kinds))
	}
	if m.include, err = parsePatterns(block.texts("include")); err != nil {
		return err
	}
	if m.exclude, err = parsePatterns(block.texts("exclude")); err != nil {
		return err
	}
	c.methods = append(c.methods, m)
	return nil
}

func (c *Config) addOverrides(block node) error {
	for _, entry := range block.children {
		p, err := parsePattern(entry.key)
		if err != nil || strings.Contains(entry.key, "*") || len(entry.values) != 1 {
			return fmt.Errorf(`%+q is not an override such as "hashicorp/random" = "/path/to/folder"`, entry.key)
		}
		c.overrides = append(c.overrides, override{p, entry.values[0]})
	}
	return nil
}

func parsePatterns(texts []string) (patterns []pattern, err error) {
	for _, text := range texts {
		p, err := parsePattern(text)
		if err != nil {
			return nil, err
		}
		patterns = append(patterns, p)
	}
	return patterns, nil
}
