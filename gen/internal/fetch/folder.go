package fetch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/tfadapt/tfadapt/gen/internal/cache"
	"github.com/tfadapt/tfadapt/internal/providerfile"
)

// A receipt says which hashes an unpacked package had while its files had certain sizes and times. To hash a large
// provider at each launch would take longer than the preview.
type receipt struct {
	Stamp  string   `json:"stamp"`
	Hashes []string `json:"hashes"`
}

func (f *Fetcher) receiptPath(folder string) string {
	absolute, _ := filepath.Abs(folder) // At worst two folders share a receipt, whose stamp then fits one.
	return filepath.Join(f.cacheDir, "receipts", cache.Key(absolute))
}

// folderHashes returns the hashes of an unpacked package. It reads the files only if they have changed.
func (f *Fetcher) folderHashes(ctx context.Context, folder string) ([]string, error) {
	stamp, err := stampFolder(folder)
	if err != nil {
		return nil, err
	}
	var saved receipt
	data, _ := os.ReadFile(f.receiptPath(folder)) // There may be none.
	if json.Unmarshal(data, &saved) == nil && saved.Stamp == stamp && len(saved.Hashes) > 0 {
		return saved.Hashes, nil
	}
	hash, err := hashFolder(ctx, folder)
	if err != nil {
		return nil, err
	}
	hashes := []string{hash}
	if slices.Contains(saved.Hashes, hash) {
		hashes = saved.Hashes // Only the times have changed, as when CI restores a cache. The archive's hash still holds.
	}
	f.saveReceipt(folder, receipt{stamp, hashes})
	return hashes, nil
}

func (f *Fetcher) saveReceipt(folder string, r receipt) {
	data, _ := json.Marshal(r)                       // It is all strings.
	_ = cache.WriteFile(f.receiptPath(folder), data) // Without it, the next run is only slower.
}

// packageFiles returns the slash-separated names of a package's files. The folder may be a link.
func packageFiles(folder string) ([]string, error) {
	target, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	return dirhash.DirFiles(target, "")
}

func stampFolder(folder string) (string, error) {
	names, err := packageFiles(folder)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, name := range names {
		stamp, err := cache.Stamp(filepath.Join(folder, name))
		if err != nil {
			return "", err
		}
		parts = append(parts, name, stamp)
	}
	return cache.Key(parts...), nil
}

func hashFolder(ctx context.Context, folder string) (string, error) {
	names, err := packageFiles(folder)
	if err != nil {
		return "", err
	}
	return dirhash.Hash1(names, func(name string) (io.ReadCloser, error) {
		file, err := os.Open(filepath.Join(folder, name))
		return interruptible{ctx, file}, err
	})
}

// findBinary returns the provider's executable in a package. Of several, it takes the largest, and so not a checksum.
func findBinary(folder, provider string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var binary string
	var largest int64 = -1
	for _, entry := range entries {
		if name, _ := providerfile.Parse(entry.Name()); !strings.EqualFold(name, provider) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > largest {
			binary = path
			largest = info.Size()
		}
	}
	if binary == "" {
		return "", fmt.Errorf("it holds no file named %s, with or without a version", providerfile.Name(provider, ""))
	}
	return filepath.Abs(binary)
}
