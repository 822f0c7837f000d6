package dynamic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/gen/internal/tables"
)

// maxAge is how long tables stay in the cache after their last use.
const maxAge = 30 * 24 * time.Hour

// cachedOrBuilt builds a package once on a machine. With no cache to write to, it builds it each time.
func (j *job) cachedOrBuilt(ctx context.Context, status func(string)) (built, error) {
	dir, err := cache.Dir()
	if err != nil {
		return j.build(ctx)
	}
	dir = filepath.Join(dir, "tables")
	key, err := j.key()
	if err != nil {
		return built{}, err
	}
	path := filepath.Join(dir, key)
	if made, ok := readTables(path); ok {
		return made, nil
	}
	// A stack with several providers starts a plugin for each.
	if unlock, err := cache.Lock(ctx, path+".lock"); err == nil {
		defer unlock()
	}
	if made, ok := readTables(path); ok {
		return made, nil
	}

	status(fmt.Sprintf("Reading the schema of %s %s", j.name, j.version))
	made, err := j.build(ctx)
	if err != nil {
		return built{}, err
	}
	if data, err := tables.Encode(made.pkg); err == nil {
		_ = cache.WriteFile(path, slices.Concat([]byte(made.names+"\n"), data)) // Without it, the next run is only slower.
	}
	prune(dir)
	debug.FreeOSMemory() // The schema took many times the room of the tables.
	return made, nil
}

// key covers all that the tables are made from.
func (j *job) key() (string, error) {
	p := *j.parameter
	p.Names = ""
	value, err := json.Marshal(p)
	pl := j.plugin
	return cache.Key(pl.Name, pl.Version, pl.DownloadURL, pl.Build, j.provider.stamp, j.name, j.version, string(value)), err
}

func readTables(path string) (built, bool) {
	data, _ := os.ReadFile(path) // There may be none.
	names, data, _ := bytes.Cut(data, []byte("\n"))
	pkg, err := tables.Decode(data)
	if err != nil {
		return built{}, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // The cache may be read-only.
	return built{pkg: pkg, names: string(names)}, true
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir) // There may be no cache.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // Another process may have been quicker.
		}
	}
}
