package repo

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// The rest of this package is tested through the commands, by the scripts of gen/cmd/tfadapt.

func TestProgressShowsOnlyALongRunAndCleansUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		show := progress(&out)
		show("reading", 0, 1)
		time.Sleep(time.Second)
		show("generating", 1, 9)
		show("generating", 2, 9)
		show("", 0, 0)
		if got, want := out.String(), "\rgenerating 1/9\r              \r"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
