package cliconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// configFiles returns the files that OpenTofu or Terraform would read.
func configFiles() []string {
	if file := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); file != "" {
		return []string{file}
	}
	home, _ := os.UserHomeDir() // With no home there are no files.
	appData := os.Getenv("APPDATA")
	xdg := os.Getenv("XDG_CONFIG_HOME")
	candidates := slices.Concat(under(home, ".tofurc", ".terraformrc"), under(xdg, "opentofu/tofurc"))
	folders := slices.Concat(under(home, ".terraform.d"), under(xdg, "opentofu"))
	if runtime.GOOS == "windows" {
		candidates = under(appData, "tofu.rc", "terraform.rc")
		folders = under(appData, "terraform.d")
	}
	files := candidates[:min(len(candidates), 1)]
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // Both programs pass over a folder that they cannot read.
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".tfrc") || strings.HasSuffix(entry.Name(), ".tfrc.json") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

// userPluginFolders returns the user's folders for providers and credentials helpers.
func userPluginFolders() []string {
	home, _ := os.UserHomeDir() // With no home there are no folders.
	switch runtime.GOOS {
	case "windows":
		return under(os.Getenv("APPDATA"), "terraform.d/plugins", "HashiCorp/Terraform/plugins")
	case "darwin":
		const support = "Library/Application Support/io.terraform/plugins"
		return slices.Concat(under(home, ".terraform.d/plugins", support), under("/", support))
	}
	folders := under(home, ".terraform.d/plugins")
	dataHome := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	dataDirs := filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	for _, data := range append([]string{dataHome}, dataDirs...) {
		folders = append(folders, under(data, "opentofu/plugins", "terraform/plugins")...)
	}
	return folders
}

// ImpliedMirrors returns the folders that are filesystem mirrors when there is no provider_installation block.
func ImpliedMirrors() []string {
	return append(under(".", "terraform.d/plugins"), userPluginFolders()...)
}

// under returns those of the names in a folder that exist.
func under(folder string, names ...string) (paths []string) {
	if folder == "" {
		return nil
	}
	for _, name := range names {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
