package lifecycle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/secrets"
	"github.com/tfadapt/tfadapt/runtime/internal/tfconfig"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Serves is for hooks.
func (s *Session) Serves(pkg string) bool { return s.pkg.Name == pkg }

// Log is for hooks.
func (s *Session) Log(ctx context.Context, message string, isWarning bool) {
	if isWarning {
		diag.Warn(ctx, message)
	} else {
		diag.Inform(ctx, message)
	}
}

// IsConfigured reports whether the provider has taken its settings.
func (s *Session) IsConfigured() bool { return s.accepted.Load() != nil }

// hooked is the type of what hooks are given.
type hooked struct {
	name    string
	encoder *adapter.Type
}

func hookedResource(r *adapter.Resource) hooked { return hooked{r.Name, r.Encoder} }

func (of hooked) object(v value.Value) link.Object {
	return link.Object{Type: of.name, Value: v, Index: func(attribute string) int { return types.Index(of.encoder, attribute) }}
}

// runEdits runs hooks that edit an object, each on the result of the last. What was secret stays so.
func (s *Session) runEdits(ctx context.Context, name string, hooks []link.Edit, of hooked, v value.Value) (value.Value, error) {
	t := of.encoder
	for _, hook := range hooks {
		s.secrets.Remember(v)
		edited, err := hook(link.WithHost(ctx, s), of.object(v))
		for i := range t.Fields {
			if f := &t.Fields[i]; !value.Identical(v.At(i), edited.At(i)) && !types.Holds(f.Type, edited.At(i)) {
				return v, fmt.Errorf("the package's %s hook gave %s, a %s, a value of another type", name, f.Name(), types.Name(f.Type))
			}
		}
		edited = secrets.WithSensitive(edited, t)
		s.secrets.Remember(edited)
		if err != nil {
			return v, fmt.Errorf("the package's %s hook: %w", name, err)
		}
		v = s.secrets.Mark(edited, t, secrets.Sources{Before: v})
	}
	return v, nil
}

// editResult is runEdits for what a provider has returned.
func (s *Session) editResult(ctx context.Context, name string, hooks []link.Edit, of hooked, v value.Value) (value.Value, error) {
	if len(hooks) == 0 {
		return v, nil
	}
	edited, err := s.runEdits(ctx, name, hooks, of, v)
	switch {
	case err != nil:
		return v, err
	case !edited.Known():
		return v, fmt.Errorf("the package's %s hook made a value unknown", name)
	}
	return tfconfig.Complete(edited, of.encoder), nil
}

// BeforeCheck runs a resource's hooks of that name on a program's inputs. It reports false if there are none.
func (s *Session) BeforeCheck(ctx context.Context, r *adapter.Resource, inputs value.Value) (edited value.Value, ran bool, err error) {
	hooks := s.hooks.ofResource(ctx, r).beforeCheck
	edited, err = s.runEdits(ctx, "BeforeCheck", hooks, hookedResource(r), inputs)
	return edited, len(hooks) > 0, err
}

func (s *Session) afterRead(ctx context.Context, r *adapter.Resource, v value.Value) (value.Value, error) {
	return s.editResult(ctx, "AfterRead", s.hooks.ofResource(ctx, r).afterRead, hookedResource(r), v)
}

// afterApply returns v as it is if a hook fails. The object exists, so not even a panic may lose it.
func (s *Session) afterApply(ctx context.Context, r *adapter.Resource, v value.Value) (edited value.Value, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			edited = v
			err = fmt.Errorf("the package's AfterApply hook: %v", fault)
		}
	}()
	return s.editResult(ctx, "AfterApply", s.hooks.ofResource(ctx, r).afterApply, hookedResource(r), v)
}

func (s *Session) beforeUpgrade(ctx context.Context, r *adapter.Resource, saved *Saved) (version int64, tree value.Value, err error) {
	version = saved.Version
	tree = saved.JSON
	for _, hook := range s.hooks.ofResource(ctx, r).beforeUpgrade {
		var text []byte
		version, text, err = hook(link.WithHost(ctx, s), version, tree.AppendJSON(nil))
		if err == nil {
			tree, err = value.ParseJSON(text)
		}
		if err != nil {
			return 0, tree, fmt.Errorf("the package's BeforeUpgrade hook: %w", err)
		}
	}
	return version, tree, nil
}

// HasNameHook reports whether a resource has an AutoName hook.
func (s *Session) HasNameHook(r *adapter.Resource) bool {
	return len(s.hooks.ofResource(context.Background(), r).autoName) > 0
}

// HookName returns what a resource's AutoName hooks make of a proposed name.
func (s *Session) HookName(ctx context.Context, r *adapter.Resource, naming link.Naming, inputs value.Value) (string, error) {
	for _, hook := range s.hooks.ofResource(ctx, r).autoName {
		s.secrets.Remember(inputs)
		var err error
		if naming.Proposed, err = hook(link.WithHost(ctx, s), naming, hookedResource(r).object(inputs)); err != nil {
			return "", fmt.Errorf("the package's AutoName hook: %w", err)
		}
	}
	return naming.Proposed, nil
}

// HasIDHook reports whether a resource has an ID hook.
func (s *Session) HasIDHook(r *adapter.Resource) bool {
	return len(s.hooks.ofResource(context.Background(), r).id) > 0
}

// HookID returns the last ID that a resource's hooks make of an object, or nothing. The object exists, so not even a panic
// may fail the operation.
func (s *Session) HookID(ctx context.Context, r *adapter.Resource, object value.Value) (id string) {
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
	for _, hook := range s.hooks.ofResource(ctx, r).id {
		var made string
		if made, err = hook(link.WithHost(ctx, s), hookedResource(r).object(object)); err != nil {
			break
		}
		id = cmp.Or(made, id)
	}
	return id
}
