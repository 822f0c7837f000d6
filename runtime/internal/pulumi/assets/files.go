// Package assets writes Pulumi's assets and archives to the files whose paths a provider is given.
package assets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/path"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/props"
)

// Files writes the files of one plugin. The zero value is ready, and is safe for concurrent use.
type Files struct {
	mu     sync.Mutex
	closed bool
	// secrets has an open lock file for the path of each secret asset.
	secrets map[string]*os.File
}

// Write writes the file of each asset and archive in properties, at [props.AssetPath]. It passes over those that are
// only a hash, and adds a hash to those that have none, so call it before decoding. The error is [diag.Problems].
func (f *Files) Write(ctx context.Context, properties *structpb.Struct) error {
	var problems diag.Problems
	for _, found := range find(structpb.NewStructValue(properties), nil, false) {
		if err := f.write(ctx, found); err != nil {
			problems = append(problems, diag.Problem{Path: found.at.String(), Reason: explain(ctx, err, found.secret)})
		}
	}
	return problems.Err()
}

// Close removes the files of secret assets. One that another process also uses is left for that process to remove.
func (f *Files) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for name, lock := range f.secrets {
		release(lock, name)
	}
	f.secrets = nil
	f.closed = true
}

// property is an asset or archive among a call's properties.
type property struct {
	value *structpb.Value
	// at stops at the outermost secret, whose keys are secret too.
	at     path.Path
	secret bool
}

func find(p *structpb.Value, at path.Path, inSecret bool) []property {
	p, wrapped := props.Unwrap(p)
	secret := inSecret || wrapped
	if props.IsAsset(p) {
		if !parse(p).hasContent() {
			return nil
		}
		return []property{{value: p, at: at, secret: secret || holdsSecret(p)}}
	}
	var found []property
	visit := func(step path.Step, child *structpb.Value) {
		childAt := at
		if !secret {
			childAt = at.With(step)
		}
		found = append(found, find(child, childAt, secret)...)
	}
	for i, item := range p.GetListValue().GetValues() {
		visit(path.Index(i), item)
	}
	fields := p.GetStructValue().GetFields()
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		visit(path.Key(key), fields[key])
	}
	return found
}

func holdsSecret(p *structpb.Value) bool {
	if _, secret := props.Unwrap(p); secret {
		return true
	}
	for _, member := range p.GetStructValue().GetFields() {
		if holdsSecret(member) {
			return true
		}
	}
	return false
}

// write fills a temporary file and renames it, so that a provider never reads half a file.
func (f *Files) write(ctx context.Context, p property) error {
	temp, err := os.CreateTemp("", props.AssetPrefix+"*.tmp")
	if err != nil {
		return tempDirError(err)
	}
	defer os.Remove(temp.Name()) // It is gone once renamed.
	defer temp.Close()

	a := parse(p.value)
	digest := sha256.New()
	err = a.writeTo(ctx, io.MultiWriter(temp, digest))
	if err == nil {
		err = temp.Close()
	}
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) && pathErr.Path == temp.Name() {
		return tempDirError(err)
	}
	if err != nil {
		return err
	}

	// The engine does not hash the assets of every call.
	if a.hash == "" {
		a.hash = hex.EncodeToString(digest.Sum(nil))
		p.value.GetStructValue().Fields["hash"] = structpb.NewStringValue(a.hash)
	}
	return f.publish(temp.Name(), props.AssetPath(a.hash), p.secret)
}

// publish gives a finished file its name. A secret's is locked first, so that no other process removes it.
func (f *Files) publish(temp, name string, secret bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if secret && f.closed {
		return safeError("the plugin is shutting down")
	}
	if secret && f.secrets[name] == nil {
		lock, err := acquire(name)
		if err != nil {
			return tempDirError(err)
		}
		if f.secrets == nil {
			f.secrets = map[string]*os.File{}
		}
		f.secrets[name] = lock
	}
	if err := os.Rename(temp, name); err != nil {
		return tempDirError(err)
	}
	return nil
}
