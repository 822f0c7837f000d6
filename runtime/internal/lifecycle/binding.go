package lifecycle

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
)

// boundHooks finds the hooks of a resource or data source.
type boundHooks struct{ link.Hooks }

// bind refuses a pattern that picks nothing.
func bind(pkg *adapter.Package, hooks []adapter.Hook) (boundHooks, error) {
	var bound boundHooks
	for _, hook := range hooks {
		hook(&bound.Hooks)
	}
	for _, h := range bound.Resources {
		if h.Name == "" && !slices.ContainsFunc(pkg.Resources, func(r *adapter.Resource) bool { return selects(h.Selector, r.Name) }) {
			return bound, fmt.Errorf("the hooks for %q fit no resource; give a pattern of Terraform names, such as \"*\"", h.Pattern)
		}
	}
	for _, h := range bound.DataSources {
		fits := func(f *adapter.Function) bool { return f.Kind == adapter.DataSource && selects(h.Selector, f.Name) }
		if h.Name == "" && !slices.ContainsFunc(pkg.Functions, fits) {
			return bound, fmt.Errorf("the hooks for %q fit no data source; give a pattern of Terraform names, such as \"*\"", h.Pattern)
		}
	}
	return bound, nil
}

func selects(s link.Selector, name string) bool {
	matches, _ := path.Match(s.Pattern, name) // A malformed pattern picks nothing.
	return matches || s.Name == name
}

type resourceHooks struct {
	beforeCheck, afterRead, afterApply []link.Edit
	autoName                           []func(context.Context, link.Naming, link.Object) (string, error)
	id                                 []func(context.Context, link.Object) (string, error)
	beforeUpgrade                      []func(context.Context, int64, []byte) (int64, []byte, error)
}

// inHook reports whether a call comes from a hook. Such a call runs no hooks, which could go on for ever.
func inHook(ctx context.Context) bool { return link.HostOf(ctx) != nil }

func (b boundHooks) ofResource(ctx context.Context, r *adapter.Resource) (found resourceHooks) {
	for _, h := range b.Resources {
		if !selects(h.Selector, r.Name) || inHook(ctx) {
			continue
		}
		found.beforeCheck = appendEdit(found.beforeCheck, h.BeforeCheck)
		found.afterRead = appendEdit(found.afterRead, h.AfterRead)
		found.afterApply = appendEdit(found.afterApply, h.AfterApply)
		if h.AutoName != nil {
			found.autoName = append(found.autoName, h.AutoName)
		}
		if h.ID != nil {
			found.id = append(found.id, h.ID)
		}
		if h.BeforeUpgrade != nil {
			found.beforeUpgrade = append(found.beforeUpgrade, h.BeforeUpgrade)
		}
	}
	return found
}

func (b boundHooks) ofFunction(ctx context.Context, f *adapter.Function) (beforeRead, afterRead []link.Edit) {
	for _, h := range b.DataSources {
		if f.Kind == adapter.DataSource && selects(h.Selector, f.Name) && !inHook(ctx) {
			beforeRead = appendEdit(beforeRead, h.BeforeRead)
			afterRead = appendEdit(afterRead, h.AfterRead)
		}
	}
	return beforeRead, afterRead
}

func appendEdit(edits []link.Edit, edit link.Edit) []link.Edit {
	if edit == nil {
		return edits
	}
	return append(edits, edit)
}
