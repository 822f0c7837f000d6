package dynamic

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tfadapt/tfadapt/gen/internal/fetch"
	"github.com/tfadapt/tfadapt/gen/internal/settings"
)

// format is the version of the parameter.
const format = 1

// A naming is a set of rules that makes Pulumi's names from Terraform's. Released rules never change: new ones get a new name.
type naming string

const (
	ownNaming    naming = "tfadapt/1"
	bridgeNaming naming = "bridge/1"
)

// parameter is what SDKs and stacks store. The dynamic bridge's has the first five keys alone, and it passes over the others.
type parameter struct {
	Remote       *remote  `json:"remote,omitempty"`
	Local        *local   `json:"local,omitempty"`
	Includes     []string `json:"includes,omitempty"`
	Excludes     []string `json:"excludes,omitempty"`
	ProviderName string   `json:"providerName,omitempty"`

	Format   int                `json:"format,omitempty"`
	Hashes   fetch.Hashes       `json:"hashes,omitempty"`
	Settings *settings.Settings `json:"settings,omitempty"`
	// Lock is a tfadapt.lock, gzipped.
	Lock   []byte `json:"lock,omitempty"`
	Naming naming `json:"naming,omitempty"`
	// Names is the digest of the names that the SDK was made with.
	Names string `json:"names,omitempty"`
}

type remote struct {
	// URL is the provider's whole address.
	URL     string `json:"url"`
	Version string `json:"version"`
}

type local struct {
	Path string `json:"path"`
}

func (p *parameter) isBridges() bool { return p.Format == 0 }

func (p *parameter) hasBridgeNames() bool { return p.isBridges() || p.Naming == bridgeNaming }

// readParameter reads ours or the dynamic bridge's. A key that it does not know may change the package, and so is refused.
func readParameter(data []byte) (*parameter, error) {
	var p parameter
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&p)
	if p.Format > format {
		return nil, fmt.Errorf("the package's parameter has format %d, and this plugin reads format %d; upgrade the plugin", p.Format, format)
	}
	if err == nil {
		err = p.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the package's parameter cannot be read (%w); upgrade the plugin, or run `pulumi package add` again", err)
	}
	return &p, nil
}

func (p *parameter) validate() error {
	switch {
	case (p.Remote == nil) == (p.Local == nil):
		return errors.New("it needs one of remote and local")
	case p.Local != nil && p.Local.Path == "":
		return errors.New("the path is empty")
	case !p.isBridges() && p.Naming != ownNaming && p.Naming != bridgeNaming:
		return fmt.Errorf("the naming %+q is unknown", p.Naming)
	case p.Remote != nil:
		_, err := p.release()
		return err
	}
	return nil
}

func (p *parameter) release() (fetch.Release, error) {
	return fetch.NewRelease(p.Remote.URL, p.Remote.Version, p.Hashes)
}
