package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/apparentlymart/go-versions/versions"
	"github.com/apparentlymart/go-versions/versions/constraints"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
	"github.com/tfadapt/tfadapt/gen/internal/text"
)

// Platform is a system and an architecture, as in linux_amd64.
type Platform string

// ThisPlatform is where this program runs.
const ThisPlatform = Platform(runtime.GOOS + "_" + runtime.GOARCH)

var (
	platformForm = regexp.MustCompile(`^[a-z0-9]+_[a-z0-9]+$`)
	// hashForm is Terraform's: zh is the SHA-256 of a zip file, and h1 is Go's hash of the files in it.
	hashForm = regexp.MustCompile(`^(zh:[0-9a-f]{64}|h1:[0-9A-Za-z+/]{43}=)$`)
)

// Hashes has, for each platform, hashes of its package. A copy must match one of them.
type Hashes map[Platform][]string

// add leaves out what is malformed, such as a hash of a kind that came later.
func (h Hashes) add(platform Platform, hashes ...string) {
	all := slices.Concat(h[platform], knownHashes(hashes))
	if len(all) > 0 && platformForm.MatchString(string(platform)) {
		slices.Sort(all)
		h[platform] = slices.Compact(all)
	}
}

func knownHashes(hashes []string) []string {
	return slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return !hashForm.MatchString(hash) })
}

// Platforms returns the platforms in order.
func (h Hashes) Platforms() []Platform { return slices.Sorted(maps.Keys(h)) }

func isContentHash(hash string) bool { return strings.HasPrefix(hash, "h1:") }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(hash string) bool { return slices.Contains(b, hash) })
}

// Release is one version of a provider, and what its packages must hold.
type Release struct {
	Address cliconfig.Address
	Version string
	// SignedBy is the ID of the key that signed the hashes, or empty.
	SignedBy string
	Hashes   Hashes
}

func (r Release) String() string { return r.Address.String() + " " + r.Version }

// NewRelease checks what a file or a parameter says of a release, since paths are made from it.
func NewRelease(address, version string, hashes Hashes) (r Release, err error) {
	if r.Address, err = cliconfig.ParseAddress(address); err != nil {
		return r, err
	}
	if _, ok := parseVersion(version); !ok {
		return r, fmt.Errorf("%+q is not a version such as 1.2.0", version)
	}
	for platform, all := range hashes {
		if !platformForm.MatchString(string(platform)) || len(all) == 0 || len(knownHashes(all)) != len(all) {
			return r, fmt.Errorf("the hashes for %+q are malformed", platform)
		}
	}
	r.Version = version
	r.Hashes = hashes
	return r, nil
}

// numberTooLong matches what go-versions would panic on.
var numberTooLong = regexp.MustCompile(`[0-9]{19}`)

// parseVersion takes a version with all three numbers.
func parseVersion(text string) (v versions.Version, ok bool) {
	if numberTooLong.MatchString(text) {
		return v, false
	}
	v, err := versions.ParseVersion(text)
	return v, err == nil && v.String() == text
}

// IsOlderThan reports whether r comes before a version. It is false for text that is none.
func (r Release) IsOlderThan(version string) bool {
	own, _ := parseVersion(r.Version) // A Release has a valid version.
	theirs, ok := parseVersion(version)
	return ok && own.LessThan(theirs)
}

// Constraint picks among versions, as a version constraint of Terraform's does.
type Constraint struct {
	text    string
	allowed versions.Set
}

var leadingV = regexp.MustCompile(`(^|[\s,=<>])v([0-9])`)

// ParseConstraint reads a constraint such as "~> 3.6". An empty one allows all but prereleases.
func ParseConstraint(text string) (Constraint, error) {
	text = leadingV.ReplaceAllString(strings.TrimSpace(text), "$1$2")
	if text == "" {
		return Constraint{allowed: versions.Released}, nil
	}
	invalid := fmt.Errorf(`%+q is not a version or a constraint such as "3.9.0", "~> 3.6" or ">= 3.0, < 4.0"`, text)
	if numberTooLong.MatchString(text) {
		return Constraint{}, invalid
	}
	spec, err := constraints.ParseRubyStyleMulti(text)
	if err != nil {
		return Constraint{}, invalid
	}
	return Constraint{text, versions.MeetingConstraints(spec)}, nil
}

// Exact returns the one version that the constraint names, or nothing if it is a range.
func (c Constraint) Exact() string {
	text := strings.TrimSpace(strings.TrimPrefix(c.text, "="))
	if _, ok := parseVersion(text); ok {
		return text
	}
	return ""
}

// newest returns the latest of the versions that is allowed, or nothing.
func (c Constraint) newest(all []string) (newest string) {
	var latest versions.Version
	for _, text := range all {
		v, ok := parseVersion(text)
		// go-versions takes 0.0.0 for no version at all, and providers that are built by hand often have it.
		allowed := ok && (c.allowed.Has(v) || c.Exact() == text || c.text == "" && v == versions.Unspecified)
		if allowed && (newest == "" || v.GreaterThan(latest)) {
			newest = text
			latest = v
		}
	}
	return newest
}

// lockFormat is the version of the file that holds a release.
const lockFormat = 1

// MaxLockSize is the size of the largest file that [ReadLock] takes.
const MaxLockSize = 1 << 20

type lockFile struct {
	Format   int    `json:"format"`
	Address  string `json:"address"`
	Version  string `json:"version"`
	SignedBy string `json:"signedBy,omitempty"`
	Hashes   Hashes `json:"hashes"`
}

// Lock returns the release as the text of a file.
func (r Release) Lock() []byte {
	data, _ := json.MarshalIndent(lockFile{lockFormat, r.Address.String(), r.Version, r.SignedBy, r.Hashes}, "", "\t") // It is all strings.
	return append(data, '\n')
}

// ReadLock reads what [Release.Lock] wrote.
func ReadLock(file string, data []byte) (r Release, err error) {
	data, err = text.Decode(file, data, MaxLockSize)
	if err != nil {
		return r, err
	}
	var l lockFile
	err = json.Unmarshal(data, &l)
	if l.Format > lockFormat {
		return r, fmt.Errorf("%s has format %d, and this tfadapt reads format %d; upgrade tfadapt", file, l.Format, lockFormat)
	}
	if err == nil && (l.Format != lockFormat || len(l.Hashes) == 0) {
		err = errors.New("it lacks a format or hashes")
	}
	if err == nil {
		r, err = NewRelease(l.Address, l.Version, l.Hashes)
	}
	if err != nil {
		return r, fmt.Errorf("%s cannot be read (%w); restore it from version control, or delete it and run `tfadapt upgrade`", file, err)
	}
	r.SignedBy = l.SignedBy
	return r, nil
}
