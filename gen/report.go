package gen

import (
	"cmp"
	"slices"

	"github.com/tfadapt/tfadapt/gen/internal/lock"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/report"
)

// Report says what changes for the package's users. It marshals to JSON.
type Report struct {
	// Changes has the breaking ones first.
	Changes []Change `json:"changes"`
	// Unserved names what the dump holds and the package does not serve.
	Unserved []string `json:"unserved,omitempty"`
}

// Change is one change, under Pulumi names.
type Change struct {
	// Kind is one of "removed", "renamed", "retyped", "newly required" and "reshaped", which are Breaking, or of
	// "newly secret", "no longer secret", "auto-naming changed", "deprecated", "schema version raised" and "added".
	Kind     string `json:"kind"`
	Breaking bool   `json:"breaking"`
	// Token is the resource's, the function's or the provider's.
	Token string `json:"token"`
	// Property is a dotted path. It is empty for a change to the whole.
	Property string `json:"property,omitempty"`
	// Detail is for people.
	Detail string `json:"detail,omitempty"`
}

func newReport(before, after *lock.Lock, p *model.Package) *Report {
	r := &Report{Changes: []Change{}, Unserved: p.Unserved}
	// The first release has no users to break.
	before = cmp.Or(before, &lock.Lock{Config: after.Config})
	for _, change := range report.Compare(before, after, "pulumi:providers:"+p.Settings.Name) {
		r.Changes = append(r.Changes, Change(change))
	}
	return r
}

// Breaking reports whether any change can break a program.
func (r *Report) Breaking() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking })
}

// Summary counts the changes on one line.
func (r *Report) Summary() string { return report.Summary(r.changes(), r.Unserved) }

// Markdown returns the report for a pull request.
func (r *Report) Markdown() string { return report.Markdown(r.changes(), r.Unserved) }

func (r *Report) changes() (changes []report.Change) {
	for _, change := range r.Changes {
		changes = append(changes, report.Change(change))
	}
	return changes
}
