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
	// Pruned has the path of keys to each setting that [Input.Prune] has passed over.
	Pruned [][]string `json:"pruned,omitempty"`
	// StaleExamples counts the examples in [Input.Snapshot] that are left out, because a name in them has changed.
	StaleExamples int `json:"staleExamples,omitempty"`
}

// Change is one change, under Pulumi names.
type Change struct {
	// Kind is one of "removed", "renamed", "retyped", "newly required", "reshaped" and "default changed", which are
	// Breaking, or of "newly secret", "no longer secret", "auto-naming changed", "lifecycle changed", "deprecated",
	// "schema version raised", "new number", "added" and "docs changed".
	Kind     string `json:"kind"`
	Breaking bool   `json:"breaking"`
	// Token is the resource's, the function's or the provider's.
	Token string `json:"token"`
	// Property is a dotted path. It is empty for a change to the whole.
	Property string `json:"property,omitempty"`
	// Detail is for people.
	Detail string `json:"detail,omitempty"`
}

func newReport(before, after *lock.Lock, p *model.Package, others []report.Change) *Report {
	r := &Report{Changes: []Change{}, Unserved: p.Unserved, Pruned: p.Stale}
	// The first release has no users to break.
	before = cmp.Or(before, &lock.Lock{Config: after.Config})
	for _, change := range report.Compare(before, after, "pulumi:providers:"+p.Settings.Name, append(others, newNumbers(p)...)) {
		r.Changes = append(r.Changes, Change(change))
	}
	return r
}

// newNumbers lists what the maintainer must decide: Terraform's schema does not tell integers from other numbers.
func newNumbers(p *model.Package) (changes []report.Change) {
	for _, e := range append([]*model.Entry{p.Config}, p.Entries...) {
		for _, o := range slices.Concat(e.Roots(), e.Nested) {
			for _, f := range o.Fields {
				if f.IsGuessed && f.IsProperty() && !o.IsHidden() {
					changes = append(changes, report.Change{
						Kind: report.NewNumber, Token: string(e.Token), Property: e.PathOf(o, f),
						Detail: "taken for an integer; if it can have a fraction, set type: number on it",
					})
				}
			}
		}
	}
	return changes
}

// Breaking reports whether any change can break a program.
func (r *Report) Breaking() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Breaking })
}

// Summary counts the changes on one line.
func (r *Report) Summary() string { return report.Summary(r.changes(), r.Unserved) }

// Markdown returns the report for a pull request.
func (r *Report) Markdown() string { return report.Markdown(r.changes(), r.Unserved, r.Pruned) }

func (r *Report) changes() (changes []report.Change) {
	for _, change := range r.Changes {
		changes = append(changes, report.Change(change))
	}
	return changes
}
