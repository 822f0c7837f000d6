package migration

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

func mappingOf(t *testing.T, p h.Plugin) string {
	c := h.Launch(t, p)
	offered, err := c.RPC.GetMappings(t.Context(), &pulumirpc.GetMappingsRequest{Key: "terraform"})
	if err != nil {
		t.Fatal(err)
	}
	h.Equal(t, "providers", offered.GetProviders(), []string{p.Name})
	mapping, err := c.RPC.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: "terraform", Provider: p.Name})
	if err != nil {
		t.Fatal(err)
	}
	return string(mapping.GetData())
}

// converted returns the names and shapes that `pulumi convert` would take from a mapping.
func converted(t *testing.T, mapping string) []string {
	read := exec.CommandContext(t.Context(), h.Build(t, "tests/peer/cmd/read-mapping"))
	read.Stdin = strings.NewReader(mapping)
	lines, err := read.Output()
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(strings.Lines(string(lines)))
}

func TestTheBridgesReaderTakesTheMapping(t *testing.T) {
	t.Parallel()
	own := converted(t, mappingOf(t, adoptedDepot(t, h.NewDepot(t))))
	h.Contains(t, strings.Join(own, ""), "config directory folder false\n", "depot:storage/textFile:TextFile content body false\n",
		"depot:storage/textFile:TextFile owner owner true\n", "depot:storage/bucket:Bucket rule.match matches false\n")
	missing := slices.DeleteFunc(converted(t, h.ReadFile(t, peerFile(t, "mapping.json"))), func(line string) bool {
		return slices.Contains(own, line) || strings.HasPrefix(line, "depot:index/memo:Memo ") // The copy under the old token.
	})
	h.Equal(t, "in the bridge's mapping only", missing, nil)
}
