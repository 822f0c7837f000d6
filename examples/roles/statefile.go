package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// stateFile holds the saved state of each role, by name.
type stateFile struct {
	path   string
	states map[string]json.RawMessage
}

func openStateFile(path string) (*stateFile, error) {
	f := &stateFile{path: path, states: map[string]json.RawMessage{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, f.write() // A file that cannot be written must fail before any role is made.
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &f.states); err != nil || f.states == nil {
		return nil, fmt.Errorf("%s is not a state file of this program; restore it, or remove it to import the roles again", path)
	}
	return f, nil
}

func (f *stateFile) put(name string, saved []byte) error {
	f.states[name] = saved
	return f.write()
}

func (f *stateFile) remove(name string) error {
	delete(f.states, name)
	return f.write()
}

// write replaces the file in one step. Only its owner may read it, since a state holds passwords.
func (f *stateFile) write() error {
	text, err := json.MarshalIndent(f.states, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(f.path+".new", text, 0o600); err != nil {
		return err
	}
	return os.Rename(f.path+".new", f.path)
}
