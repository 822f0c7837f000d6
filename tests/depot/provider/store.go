package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// store is the folder: the provider's stand-in for a remote API.
type store struct{ dir string }

func openStore(dir, token string) (store, error) {
	s := store{cmp.Or(dir, os.Getenv("DEPOT_DIRECTORY"))}
	if s.dir == "" {
		return s, errors.New("set directory or DEPOT_DIRECTORY")
	}
	if want, err := os.ReadFile(filepath.Join(s.dir, "token")); err == nil && string(want) != token {
		return s, fmt.Errorf("the token %q does not open this depot", token)
	}
	s.record("configure")
	return s, nil
}

func (s store) path(kind, name string) string {
	return filepath.Join(s.dir, kind, url.PathEscape(name)+".json")
}

func (s store) create(kind, name string, object any) error {
	if _, err := os.Stat(s.path(kind, name)); err == nil {
		return fmt.Errorf("the %s %s already exists", kind, name)
	}
	return s.write(kind, name, object)
}

func (s store) write(kind, name string, object any) error {
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(s.dir, kind), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.path(kind, name), text, 0o600)
}

func (s store) read(ctx context.Context, kind, name string, object any) (found bool, err error) {
	if err := s.mishap(ctx, "read", name); err != nil {
		return false, err
	}
	text, err := os.ReadFile(s.path(kind, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, json.Unmarshal(text, object)
}

func (s store) remove(ctx context.Context, kind, name string) error {
	if err := s.mishap(ctx, "delete", name); err != nil {
		return err
	}
	return os.Remove(s.path(kind, name))
}

// record adds a line to the journal, if there is one.
func (s store) record(format string, args ...any) {
	if journal, err := os.OpenFile(filepath.Join(s.dir, "journal"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		defer journal.Close()
		fmt.Fprintf(journal, format+"\n", args...)
	}
}

func (s store) drill(operation string) string {
	name, _ := os.ReadFile(filepath.Join(s.dir, "drills", operation))
	return strings.TrimSpace(string(name))
}

// drillFor returns the drill for one object, or else the one for all.
func (s store) drillFor(operation, name string) string {
	return cmp.Or(s.drill(operation+"-"+url.PathEscape(name)), s.drill(operation))
}

// mishap runs an operation's drill. Like many real errors, its own quote what the user gave.
func (s store) mishap(ctx context.Context, operation, subject string) error {
	switch s.drillFor(operation, subject) {
	case "fail":
		return fmt.Errorf("the disk filled up during the %s of %q", operation, subject)
	case "panic":
		s.record("panic pid=%d", os.Getpid())
		panic("the shelves fell over on " + subject)
	case "hang":
		s.record("hang pid=%d", os.Getpid())
		<-ctx.Done()
		return fmt.Errorf("the %s was cut short: %w", operation, ctx.Err())
	case "wait":
		return s.wait(ctx, operation, subject)
	}
	return nil
}

// wait holds an operation until its drill ends.
func (s store) wait(ctx context.Context, operation, subject string) error {
	s.record("wait %s %s", operation, subject)
	for s.drillFor(operation, subject) == "wait" {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the %s was cut short: %w", operation, ctx.Err())
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}
