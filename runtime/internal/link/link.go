// Package link holds what passes between the typed adapters and the lifecycle, so that neither imports the other's
// code and none of it is public.
package link

import (
	"time"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Instance is all that Terraform keeps of one object. A null Value means that there is no object.
type Instance struct {
	Value    value.Value
	Private  []byte
	Identity value.Value
	// Tainted says that the create failed half way, so the object is to be replaced.
	Tainted bool
	// Unverified says that the state is what a failed apply left, and must be read before it is trusted.
	Unverified bool
}

// Change is one object's way from Prior to Config.
type Change struct {
	Prior  Instance
	Config value.Value
	// Planned and Replace are the result of a plan.
	Planned Instance
	Replace bool
	// Legacy says that the provider asked for Terraform's tolerance of inconsistent results.
	Legacy bool

	// Changed and Replacing are the paths that a typed caller is shown, and Timeout is its limit on the apply.
	Changed, Replacing []string
	Timeout            time.Duration
}
