package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

func bind(hooks []adapter.Hook) (link.Hooks, error) {
	bound := link.Hooks{Resources: map[string]link.ResourceHooks{}}
	for _, hook := range hooks {
		hook(&bound)
	}
	if len(bound.Twice) > 0 {
		return bound, fmt.Errorf("hooks are given twice for %s; merge them into one", strings.Join(bound.Twice, ", "))
	}
	return bound, nil
}

// runHook runs a hook that edits an object. What was secret stays so.
func (s *Session) runHook(ctx context.Context, name string, hook link.Edit, v value.Value, t *adapter.Type) (value.Value, error) {
	s.secrets.Remember(v)
	edited, err := hook(ctx, v)
	edited = secrets.WithSensitive(edited, t)
	s.secrets.Remember(edited)
	if err != nil {
		return v, fmt.Errorf("the package's %s hook: %w", name, err)
	}
	return s.secrets.Mark(edited, t, secrets.Sources{Before: v}), nil
}

// BeforeCheck runs a resource's hook of that name on a program's inputs. It reports false if there is none.
func (s *Session) BeforeCheck(ctx context.Context, r *adapter.Resource, inputs value.Value) (edited value.Value, ran bool, err error) {
	hook := s.hooks.Resources[r.Name].BeforeCheck
	if hook == nil {
		return inputs, false, nil
	}
	edited, err = s.runHook(ctx, "BeforeCheck", hook, inputs, r.Encoder)
	return edited, true, err
}

func (s *Session) afterRead(ctx context.Context, r *adapter.Resource, v value.Value) (value.Value, error) {
	hook := s.hooks.Resources[r.Name].AfterRead
	if hook == nil {
		return v, nil
	}
	edited, err := s.runHook(ctx, "AfterRead", hook, v, r.Encoder)
	if err == nil && !edited.Known() {
		return v, errors.New("the package's AfterRead hook made a value unknown")
	}
	return edited, err
}

func (s *Session) beforeUpgrade(ctx context.Context, r *adapter.Resource, saved *Saved) (version int64, tree value.Value, err error) {
	hook := s.hooks.Resources[r.Name].BeforeUpgrade
	if hook == nil {
		return saved.Version, saved.JSON, nil
	}
	version, text, err := hook(ctx, saved.Version, saved.JSON.AppendJSON(nil))
	if err == nil {
		tree, err = value.ParseJSON(text)
	}
	if err != nil {
		return 0, tree, fmt.Errorf("the package's BeforeUpgrade hook: %w", err)
	}
	return version, tree, nil
}

// HasIDHook reports whether a resource has an ID hook.
func (s *Session) HasIDHook(r *adapter.Resource) bool { return s.hooks.Resources[r.Name].ID != nil }

// HookID returns what a resource's ID hook makes of an object, or nothing. The object exists, so not even a panic may
// fail the operation.
func (s *Session) HookID(ctx context.Context, r *adapter.Resource, object value.Value) (id string) {
	if !s.HasIDHook(r) {
		return ""
	}
	var err error
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%v", fault)
		}
		if err != nil {
			diag.Warn(ctx, "the package's ID hook failed, so the default ID is used: "+err.Error())
			id = ""
		}
	}()
	id, err = s.hooks.Resources[r.Name].ID(ctx, object)
	return id
}
