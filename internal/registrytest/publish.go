package registrytest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Platform is this machine's.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Key is a publisher's.
type Key struct {
	entity *openpgp.Entity
	t      testing.TB
}

// NewKey makes a key.
func NewKey(t testing.TB) *Key {
	entity, err := openpgp.NewEntity("Test registry", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	must(t, err)
	return &Key{entity, t}
}

// ID is as tools print it.
func (k *Key) ID() string { return k.entity.PrimaryKey.KeyIdString() }

// Sign returns a detached signature.
func (k *Key) Sign(data []byte) []byte {
	var signature bytes.Buffer
	must(k.t, openpgp.DetachSign(&signature, k.entity, bytes.NewReader(data), nil))
	return signature.Bytes()
}

func (k *Key) armored() string {
	var text strings.Builder
	w, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	must(k.t, err)
	must(k.t, k.entity.Serialize(w))
	must(k.t, w.Close())
	return text.String()
}

// File is an entry of an archive.
type File struct {
	Name string
	Data []byte
	Mode fs.FileMode
}

// Zip returns an archive, which is not compressed.
func Zip(t testing.TB, files ...File) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Name}
		header.SetMode(f.Mode | 0o644)
		w, err := archive.CreateHeader(header)
		must(t, err)
		_, err = w.Write(f.Data)
		must(t, err)
	}
	must(t, archive.Close())
	return out.Bytes()
}

// ArchivePath returns the path of a platform's archive. A provider is NAMESPACE/TYPE.
func ArchivePath(provider, version, platform string) string {
	return releasePath(provider, version, platform+".zip")
}

// ChecksumsPath returns the path of the checksum list. Its signature has .sig added.
func ChecksumsPath(provider, version string) string {
	return releasePath(provider, version, "SHA256SUMS")
}

// PackagePath returns the path of the registry's reply about a platform.
func PackagePath(provider, version, platform string) string {
	return path.Join("/v1/providers", provider, version, "download", strings.Replace(platform, "_", "/", 1))
}

// MirrorPath returns the path of one of the mirror's files, such as acme/random/index.json.
func MirrorPath(file string) string { return "/mirror/" + file }

func releasePath(provider, version, suffix string) string {
	return fmt.Sprintf("/files/%s/terraform-provider-%s_%s_%s", path.Dir(provider), path.Base(provider), version, suffix)
}

type listedVersion struct {
	Version   string           `json:"version"`
	Protocols []string         `json:"protocols"`
	Platforms []listedPlatform `json:"platforms"`
}

type listedPlatform struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
}

type listedPackage struct {
	listedPlatform
	Protocols    []string `json:"protocols"`
	Filename     string   `json:"filename"`
	DownloadURL  string   `json:"download_url"`
	ShasumsURL   string   `json:"shasums_url"`
	SignatureURL string   `json:"shasums_signature_url"`
	Shasum       string   `json:"shasum"`
	SigningKeys  struct {
		Keys []map[string]string `json:"gpg_public_keys"`
	} `json:"signing_keys"`
}

type mirroredArchive struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes"`
}

// Publish adds a release, with an archive for each platform, to the registry and the mirror. It may replace one.
func (r *Registry) Publish(provider, version string, archives map[string][]byte) {
	listed := listedVersion{Version: version, Protocols: []string{"5.0"}}
	mirrored := map[string]mirroredArchive{}
	checksumsPath := ChecksumsPath(provider, version)
	var checksums []byte
	for _, platform := range slices.Sorted(maps.Keys(archives)) {
		file := ArchivePath(provider, version, platform)
		p := listedPackage{
			Protocols: listed.Protocols, Filename: path.Base(file), DownloadURL: file,
			ShasumsURL: checksumsPath, SignatureURL: checksumsPath + ".sig", Shasum: fmt.Sprintf("%x", sha256.Sum256(archives[platform])),
		}
		p.OS, p.Arch, _ = strings.Cut(platform, "_")
		if r.Key != nil {
			p.SigningKeys.Keys = []map[string]string{{"key_id": r.Key.ID(), "ascii_armor": r.Key.armored()}}
		}
		r.Set(file, archives[platform])
		setJSON(r, PackagePath(provider, version, platform), p)
		checksums = fmt.Appendf(checksums, "%s  %s\n", p.Shasum, p.Filename)
		listed.Platforms = append(listed.Platforms, p.listedPlatform)
		mirrored[platform] = mirroredArchive{URL: file, Hashes: []string{"zh:" + p.Shasum}}
	}
	r.Set(checksumsPath, checksums)
	r.Set(checksumsPath+".sig", []byte{})
	if r.Key != nil {
		r.Set(checksumsPath+".sig", r.Key.Sign(checksums))
	}
	setJSON(r, MirrorPath(provider+"/"+version+".json"), map[string]map[string]mirroredArchive{"archives": mirrored})

	r.releases[provider] = append(slices.DeleteFunc(r.releases[provider], func(v listedVersion) bool { return v.Version == version }), listed)
	index := map[string]struct{}{}
	for _, v := range r.releases[provider] {
		index[v.Version] = struct{}{}
	}
	setJSON(r, "/v1/providers/"+provider+"/versions", map[string][]listedVersion{"versions": r.releases[provider]})
	setJSON(r, MirrorPath(provider+"/index.json"), map[string]map[string]struct{}{"versions": index})
}

func setJSON[Reply any](r *Registry, path string, reply Reply) {
	data, err := json.Marshal(reply)
	must(r.t, err)
	r.Set(path, data)
}
