package settings

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// withImports returns a file's values over those of the files that it imports.
func (s *Settings) withImports(own map[string]any, load Loader) (map[string]any, error) {
	names, _ := own["imports"].([]any)
	if len(names) == 0 {
		return own, nil
	}
	ownPlaces := maps.Clone(s.places)
	all := map[string]any{}
	seen := []string{path.Base(s.file)}
	for i, given := range names {
		at := []string{"imports", strconv.Itoa(i)}
		text, _ := given.(string)
		name := ImportName(text)
		if !fs.ValidPath(name) || strings.Contains(name, ":") {
			return nil, s.Errorf(at, "%q must be a relative path inside this file's folder", text)
		}
		if slices.Contains(seen, name) {
			return nil, s.Errorf(at, "%s would be read twice; remove this", name)
		}
		seen = append(seen, name)
		data, err := load(name)
		if err != nil {
			return nil, s.Errorf(at, "%s cannot be read: %v", name, err)
		}
		imported, err := s.readTree(name, data)
		if err != nil {
			return nil, err
		}
		if imported["imports"] != nil {
			return nil, s.Errorf([]string{"imports"}, "an imported file cannot import; list all files in %s", s.file)
		}
		join(all, imported)
	}
	join(all, own)
	maps.Copy(s.places, ownPlaces)
	return all, nil
}

// ImportName returns the name under which a [Loader] is asked for an import.
func ImportName(given string) string { return path.Clean(strings.ReplaceAll(given, `\`, "/")) }

// join joins mappings key by key. Any other value takes the place of the one before.
func join(into, from map[string]any) {
	for key, value := range from {
		earlier, wasMapping := into[key].(map[string]any)
		later, isMapping := value.(map[string]any)
		switch {
		case wasMapping && isMapping:
			join(earlier, later)
		case value != nil || into[key] == nil:
			into[key] = value
		}
	}
}
