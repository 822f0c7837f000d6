package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func TestConcurrentOperationsDoNotRace(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("gcc"); err != nil {
		h.Skip(t, "the race detector needs gcc")
	}
	t.Run("linked", func(t *testing.T) {
		depot := h.NewDepot(t)
		race(t, depot.Linked("-race"), func(i int, v string) (string, Props) {
			if i%2 == 0 {
				return note, Props{"text": h.Secret(v)}
			}
			return document, Props{"draft": true, "content": Props{"list": List{v, i}}}
		})
		h.Equal(t, "objects left", depot.Names("document"), nil)
	})
	t.Run("binary", func(t *testing.T) {
		plugin := h.Example(t, "time")
		plugin.Path = h.Build(t, "examples/time/cmd/pulumi-resource-time", "-race")
		race(t, plugin, func(i int, v string) (string, Props) {
			return "time:index/offset:Offset", Props{"offsetDays": len(v), "triggers": Props{"index": h.Secret(fmt.Sprint(i))}}
		})
	})
}

// race takes 200 resources through their lives at once. The call resource gives the inputs of one, for some value.
func race(t *testing.T, plugin h.Plugin, resource func(i int, value string) (token string, inputs Props)) {
	c := h.Open(t, plugin, nil)
	var all sync.WaitGroup
	for i := range 200 {
		all.Go(func() {
			token, first := resource(i, fmt.Sprint("first ", i))
			_, second := resource(i, fmt.Sprint("and second ", i))
			if err := live(c, h.Options{Name: fmt.Sprint("resource", i)}, token, first, second); err != nil {
				t.Errorf("resource %d: %v", i, err)
			}
		})
	}
	all.Wait()
	noError(t, c.Signal(os.Interrupt))
	h.Eventually(t, "the plugin to end", c.Exited)
	h.Lacks(t, c.Output(), "DATA RACE")
}

func live(c *h.Client, o h.Options, token string, first, second Props) error {
	object, err := c.TryCreate(token, first, o)
	if err != nil {
		return err
	}
	if plan, err := c.TryDiff(object, second, o); err != nil || plan.Op != "update" {
		return errors.Join(err, fmt.Errorf("planned %v, want an update", plan))
	}
	if object, err = c.TryUpdate(object, second, o); err != nil {
		return err
	}
	if object, err = c.TryRead(object); err != nil {
		return err
	}
	for key, want := range second {
		if got := h.JSON(h.Reveal(object.Outputs[key])); got != h.JSON(h.Reveal(want)) {
			return fmt.Errorf("%s is %s, want %s", key, got, h.JSON(want))
		}
	}
	return c.TryDelete(object, o)
}
