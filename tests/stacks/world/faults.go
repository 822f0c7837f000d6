package world

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Operation is what a provider is asked to do to an object.
type Operation string

// The operations.
const (
	Create Operation = "create"
	Update Operation = "update"
	Delete Operation = "delete"
)

// FaultKind says how an operation goes wrong.
type FaultKind string

// The kinds of fault.
const (
	// Fail is an error with no effect.
	Fail FaultKind = "fails"
	// FailWithState is an error half way: a create leaves out the note, and an update sets only the password.
	FailWithState FaultKind = "fails with state"
	// Slow takes effect, and then takes SlowTime unless it is stopped.
	Slow FaultKind = "is slow"
	// Deadline is Slow in an operation to which the program gives less time than that.
	Deadline FaultKind = "passes its deadline"
	// Interrupt takes effect, and then hangs until it is stopped or released.
	Interrupt   FaultKind = "is interrupted"
	CrashBefore FaultKind = "crashes before its effect"
	CrashAfter  FaultKind = "crashes after its effect"
)

// SlowTime is how long a slow operation takes.
const SlowTime = 400 * time.Millisecond

// overrunTime is how long an operation that cannot be stopped goes on past a deadline: longer than a host would wait
// out of mere politeness.
const overrunTime = 3 * time.Second

// Fault fires once, at the first such operation on an object with the label.
type Fault struct {
	Label     string
	Operation Operation
	Kind      FaultKind
}

// Apply carries out an operation, with its fault if it has one. It returns the object's attributes if a create or an
// update had an effect, even with an error. Like many real errors, its errors quote the request.
func (w World) Apply(ctx context.Context, t Type, operation Operation, request Attributes) (Attributes, error) {
	var fault FaultKind
	var result Attributes
	var failure error
	err := w.Edit(func(c *Contents) {
		fault = c.takeFault(request["label"], operation)
		if fault != Fail && fault != CrashBefore {
			result, failure = c.apply(t, operation, request, fault == FailWithState)
		}
	})
	if err != nil {
		return nil, err
	}
	description := fmt.Sprintf("%s of %s (password %q, note %q)", operation, request["label"], request["password"], request["note"])
	if failure == nil {
		failure = w.misbehave(ctx, fault, description)
	}
	if failure != nil {
		return result, fmt.Errorf("%s: %w", description, failure)
	}
	return result, nil
}

func (c *Contents) takeFault(label string, operation Operation) FaultKind {
	i := slices.IndexFunc(c.Faults, func(f Fault) bool { return f.Label == label && f.Operation == operation })
	if i < 0 {
		return ""
	}
	fault := c.Faults[i]
	c.Faults = slices.Delete(c.Faults, i, i+1)
	c.Log = append(c.Log, Event{Kind: Faulted, Fault: fault})
	return fault.Kind
}

func (c *Contents) apply(t Type, operation Operation, request Attributes, halfWay bool) (Attributes, error) {
	switch operation {
	case Create:
		inputs := maps.Clone(request)
		if halfWay {
			delete(inputs, "note")
		}
		return c.Create(t, inputs)
	case Update:
		changes := Attributes{"password": request["password"]}
		if !halfWay {
			changes["note"] = request["note"]
			changes["comment"] = request["comment"]
		}
		return c.Update(request["id"], changes)
	default:
		return nil, c.Delete(t, request["id"])
	}
}

func (w World) misbehave(ctx context.Context, fault FaultKind, description string) error {
	switch fault {
	case Fail:
		return errors.New("the service is unavailable")
	case FailWithState:
		return errors.New("failed half way")
	case Slow:
		return sleep(ctx, SlowTime)
	case Deadline:
		if ctx.Done() == nil {
			return sleep(ctx, overrunTime)
		}
		return sleep(ctx, SlowTime)
	case Interrupt:
		return w.hang(ctx)
	case CrashBefore, CrashAfter:
		return w.crash(description)
	default:
		return nil
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}

// crash ends the process. It first shuts other operations out and lets those that have had their effect send their
// replies, so that only the faulty one has an effect and no answer.
func (w World) crash(description string) error {
	locked, err := lockedfile.Edit(w.file())
	if err != nil {
		return err
	}
	time.Sleep(250 * time.Millisecond)
	fmt.Fprintln(os.Stderr, "panic: in the", description)
	runtime.KeepAlive(locked)
	os.Exit(2)
	return nil
}

func (w World) hangFile() string { return filepath.Join(string(w), "hanging") }

func (w World) hang(ctx context.Context) error {
	if err := os.WriteFile(w.hangFile(), nil, 0o644); err != nil {
		return err
	}
	for w.Hanging() {
		if err := sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// Hanging reports whether an operation has begun to wait for an interrupt, and has not been released.
func (w World) Hanging() bool {
	_, err := os.Stat(w.hangFile())
	return err == nil
}

// Release lets a hanging operation finish.
func (w World) Release() error { return os.RemoveAll(w.hangFile()) }
