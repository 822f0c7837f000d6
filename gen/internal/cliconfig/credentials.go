package cliconfig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const tokenPrefix = "TF_TOKEN_"

// helper is a credentials_helper block.
type helper struct {
	name, at string
	args     []string
}

// Token returns the token for a host, which may have a port, or nothing. A variable wins over a file, and a file over
// a credentials helper.
func (c *Config) Token(ctx context.Context, host string) (string, error) {
	host, err := parseHost(host)
	if err != nil {
		return "", nil // No token can be filed under it.
	}
	if token := c.tokens[host]; token != "" || c.helper.name == "" {
		return token, nil
	}
	return c.helper.get(ctx, host)
}

// TokenVariable returns the environment variable that holds a host's token.
func TokenVariable(host string) string {
	return tokenPrefix + strings.NewReplacer("-", "__", ".", "_").Replace(host)
}

func (c *Config) addTokenVariables() {
	for _, entry := range os.Environ() {
		name, token, _ := strings.Cut(entry, "=")
		spelled, isToken := strings.CutPrefix(name, tokenPrefix)
		if !isToken || token == "" {
			continue
		}
		if host, err := parseHost(strings.NewReplacer("__", "-", "_", ".").Replace(spelled)); err == nil {
			c.tokens[host] = strings.TrimSpace(token)
		}
	}
}

func (h helper) get(ctx context.Context, host string) (string, error) {
	program := h.find()
	if program == "" {
		return "", fmt.Errorf("%s: there is no terraform-credentials-%s in ~/.terraform.d/plugins; install it there", h.at, h.name)
	}
	cmd := exec.CommandContext(ctx, program, h.args...)
	cmd.Args = append(cmd.Args, "get", host)
	printed, err := cmd.Output()
	var reply struct{ Token string }
	if err != nil || json.Unmarshal(printed, &reply) != nil {
		// What it printed may hold a token.
		return "", fmt.Errorf("%s: the credentials helper failed; run it with `get %s` to see why", h.at, host)
	}
	return strings.TrimSpace(reply.Token), nil
}

// find returns the helper's program, whose name may end in a version.
func (h helper) find() string {
	name := "terraform-credentials-" + h.name
	for _, folder := range userPluginFolders() {
		for _, dir := range []string{folder, filepath.Join(folder, runtime.GOOS+"_"+runtime.GOARCH)} {
			entries, _ := os.ReadDir(dir) // Most do not exist.
			for _, entry := range entries {
				if strings.TrimSuffix(entry.Name(), ".exe") == name || strings.HasPrefix(entry.Name(), name+"_v") {
					return filepath.Join(dir, entry.Name())
				}
			}
		}
	}
	return ""
}
