package e2e

import (
	"flag"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func init() {
	flag.BoolVar(&h.ThroughAny, "any", false, "run through the plugin for any provider, in place of generated ones")
}
