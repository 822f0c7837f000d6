package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tfadapt/tfadapt/gen/internal/cliconfig"
)

// registry speaks the provider registry protocol.
type registry struct {
	client  *client
	address cliconfig.Address

	// The rest keep a question from being asked twice.
	base      *url.URL
	platforms map[string][]Platform
	packages  map[string]*registryPackage
}

func newRegistry(c *client, a cliconfig.Address) *registry {
	return &registry{client: c, address: a, platforms: map[string][]Platform{}, packages: map[string]*registryPackage{}}
}

func (r *registry) String() string { return "the registry " + r.address.Host }

// url returns that of a call about the provider. The first finds the registry by service discovery.
func (r *registry) url(ctx context.Context, path ...string) (u *url.URL, err error) {
	if r.base == nil {
		if r.base, err = r.discover(ctx); err != nil {
			return nil, err
		}
	}
	return r.base.JoinPath(r.address.Namespace, r.address.Type).JoinPath(path...), nil
}

func (r *registry) discover(ctx context.Context) (*url.URL, error) {
	wellKnown := &url.URL{Scheme: "https", Host: r.address.Host, Path: "/.well-known/terraform.json"}
	if given := r.client.config.Registries[r.address.Host]; given != "" {
		return resolve(wellKnown, "providers.v1", given)
	}
	type services struct {
		Providers string `json:"providers.v1"`
	}
	reply, base, err := getJSON[services](ctx, r.client, wellKnown)
	if errors.Is(err, errNotFound) || err == nil && reply.Providers == "" {
		return nil, fmt.Errorf("%s has no provider registry; check the host in the provider's address", r.address.Host)
	} else if err != nil {
		return nil, err
	}
	return resolve(base, "providers.v1", reply.Providers)
}

func (r *registry) versions(ctx context.Context) (versions []string, err error) {
	u, err := r.url(ctx, "versions")
	if err != nil {
		return nil, err
	}
	type list struct {
		Versions []struct {
			Version   string
			Protocols []string
			Platforms []struct{ OS, Arch string }
		}
	}
	reply, _, err := getJSON[list](ctx, r.client, u)
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	for _, v := range reply.Versions {
		if !speaksOurProtocol(v.Protocols) {
			continue
		}
		versions = append(versions, v.Version)
		r.platforms[v.Version] = nil
		for _, p := range v.Platforms {
			r.platforms[v.Version] = append(r.platforms[v.Version], Platform(p.OS+"_"+p.Arch))
		}
	}
	return versions, err
}

// speaksOurProtocol gives the benefit of the doubt to a release that lists no protocols.
func speaksOurProtocol(protocols []string) bool {
	return len(protocols) == 0 || slices.ContainsFunc(protocols, func(protocol string) bool {
		major, _, _ := strings.Cut(protocol, ".")
		return major == "5" || major == "6"
	})
}

// packageReply is the registry's reply about one package.
type packageReply struct {
	Protocols    []string
	Filename     string
	Shasum       string
	DownloadURL  string `json:"download_url"`
	ShasumsURL   string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	SigningKeys  struct {
		Keys []signingKey `json:"gpg_public_keys"`
	} `json:"signing_keys"`
	// Packages is an addition of OpenTofu's.
	Packages map[Platform]struct{ Hashes []string }
}

// registryPackage is a reply whose checksums have been verified.
type registryPackage struct {
	location
	// checksums has the zh hash of each file of the release.
	checksums map[string]string
	reply     packageReply
}

func (r *registry) locate(ctx context.Context, version string, platform Platform) (location, error) {
	p, err := r.findPackage(ctx, version, platform)
	if err != nil {
		return location{}, err
	}
	return p.location, nil
}

func (r *registry) findPackage(ctx context.Context, version string, platform Platform) (*registryPackage, error) {
	key := version + " " + string(platform)
	if p := r.packages[key]; p != nil {
		return p, nil
	}
	system, arch, _ := strings.Cut(string(platform), "_")
	u, err := r.url(ctx, version, "download", system, arch)
	if err != nil {
		return nil, err
	}
	reply, base, err := getJSON[packageReply](ctx, r.client, u)
	if err != nil {
		return nil, err
	}
	if !speaksOurProtocol(reply.Protocols) {
		return nil, errors.New("this release speaks neither protocol 5 nor 6; choose another")
	}
	p := &registryPackage{reply: reply}
	if p.url, err = resolve(base, "download_url", reply.DownloadURL); err != nil {
		return nil, err
	}
	if err := r.readChecksums(ctx, base, p); err != nil {
		return nil, err
	}
	hash := p.checksums[reply.Filename]
	if hash != "zh:"+strings.ToLower(reply.Shasum) {
		return nil, fmt.Errorf("the checksum that %s gives for %s is not the one in the release's checksum list; %s", r, platform, tampered)
	}
	p.hashes = []string{hash}
	r.packages[key] = p
	return p, nil
}

// readChecksums fetches the checksum list, and verifies its signature if the registry has any key for the provider.
func (r *registry) readChecksums(ctx context.Context, base *url.URL, p *registryPackage) error {
	get := func(field, reference string) ([]byte, error) {
		u, err := resolve(base, field, reference)
		if err != nil {
			return nil, err
		}
		data, _, err := r.client.getBytes(ctx, u, false)
		return data, err
	}
	list, err := get("shasums_url", p.reply.ShasumsURL)
	if err != nil {
		return err
	}
	p.checksums = parseChecksums(list)
	keys := p.reply.SigningKeys.Keys
	if len(keys) == 0 {
		return nil
	}
	signature, err := get("shasums_signature_url", p.reply.SignatureURL)
	if err != nil {
		return err
	}
	signer, expired, err := verifySignature(list, signature, keys)
	if expired {
		r.client.log.Warn(fmt.Sprintf("%s is signed by the key %s, which has expired.", r.address, signer))
	}
	p.signedBy = signer
	return err
}

var platformInName = regexp.MustCompile(`_([a-z0-9]+_[a-z0-9]+)\.zip$`)

// locateAll takes the other platforms' hashes from this one's checksum list, and asks only about those that it lacks.
func (r *registry) locateAll(ctx context.Context, version string) (map[Platform]location, error) {
	own, err := r.findPackage(ctx, version, ThisPlatform)
	if err != nil {
		return nil, err
	}
	all := map[Platform]location{}
	for file, hash := range own.checksums {
		if m := platformInName.FindStringSubmatch(file); m != nil && strings.Contains(file, version+"_") {
			all[Platform(m[1])] = location{hashes: []string{hash}}
		}
	}
	all[ThisPlatform] = own.location
	for _, platform := range r.platforms[version] {
		if _, listed := all[platform]; listed || !platformForm.MatchString(string(platform)) {
			continue
		}
		other, err := r.locate(ctx, version, platform)
		if errors.Is(err, errNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		all[platform] = other
	}
	for platform, l := range all {
		// With h1 hashes, an unpacked copy can be verified too.
		if more := own.reply.Packages[platform].Hashes; platform != ThisPlatform && overlap(more, l.hashes) {
			l.hashes = more
			all[platform] = l
		}
	}
	return all, nil
}
