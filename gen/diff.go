package gen

import (
	"cmp"
	"fmt"

	"github.com/tfadapt/tfadapt/gen/internal/pulumischema"
	"github.com/tfadapt/tfadapt/gen/internal/report"
)

// Diff reports what changes for users when the dump old gives way to in.Dump. It passes over settings that fit only
// one of the two.
func Diff(old File, in Input) (*Report, error) {
	base, err := in.read()
	if err != nil {
		return nil, err
	}
	base.Lenient = true
	before, err := build(base, old)
	if err != nil {
		return nil, err
	}
	base.Lock = before.Lock()
	after, err := build(base, in.Dump)
	if err != nil {
		return nil, err
	}
	return newReport(base.Lock, after.Lock(), after, nil), nil
}

// Compare reports what changes for users from one state of a repo to another, whatever the cause: the dump, the settings,
// the lock or the docs. If before has no settings, all is new.
func Compare(before, after Input) (*Report, error) {
	is, err := after.release(false)
	if err != nil {
		return nil, err
	}
	if before.Settings.Data == nil {
		return newReport(nil, is.Package.Lock(), is.Package, nil), nil
	}
	was, err := before.release(true)
	if err != nil {
		return nil, fmt.Errorf("in the base: %w", err)
	}
	return newReport(was.Lock, is.Package.Lock(), is.Package, report.BeyondLock(was, is)), nil
}

func (in Input) release(lenient bool) (r report.Release, err error) {
	base, err := in.read()
	if err != nil {
		return r, err
	}
	base.Lenient = lenient
	if r.Package, err = build(base, in.Dump); err != nil {
		return r, err
	}
	if _, err := in.attachSnapshot(r.Package); err != nil {
		return r, err
	}
	r.Lock = cmp.Or(base.Lock, r.Package.Lock())
	r.Schema, err = pulumischema.Spec(r.Package)
	return r, err
}
