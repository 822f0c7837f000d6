package upgrade

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen"
	"github.com/tfadapt/tfadapt/tests/internal/harness"
)

var dumps = map[string]gen.Input{}

// release returns the input for a provider's release, with no settings but its name.
func release(t *testing.T, name, version string) gen.Input {
	t.Helper()
	if in, ok := dumps[name+version]; ok {
		return in
	}
	dir := t.TempDir()
	command := exec.Command(harness.Build(t, "gen/cmd/tfadapt"), "dump", "--binary", harness.Provider(t, name, version), "-o", "dump.json")
	command.Dir, command.Env = dir, harness.Env(t)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	data, err := os.ReadFile(filepath.Join(dir, "dump.json"))
	harness.Must(t, err)
	dumps[name+version] = gen.Input{
		Settings: gen.File{Name: "tfadapt.yaml", Data: []byte("format: 1\nname: " + name)},
		Dump:     gen.File{Name: "dump.json", Data: data},
	}
	return dumps[name+version]
}

func TestReportsOfRealUpgrades(t *testing.T) {
	for _, upgrade := range []struct {
		name, from, to string
		breaking       int
		changes        []string
	}{
		{"random", "3.1.0", "3.9.0", 0, []string{
			"deprecated index/string:String number", "schema version raised index/password:Password 0 to 3",
			"added index/bytes:Bytes", "added index/password:Password bcryptHash",
		}},
		{"tls", "3.1.0", "4.3.0", 9, []string{
			"removed index/certRequest:CertRequest keyAlgorithm as an input", "added index/certRequest:CertRequest subjects.emailAddress",
		}},
		{"kubernetes", "2.38.0", "3.1.0", 2, []string{
			"removed index/podSecurityPolicy:PodSecurityPolicy", "deprecated index/deployment:Deployment",
		}},
		{"aws", "6.9.0", "6.46.0", 31, []string{
			"retyped index/networkmanagerConnectPeer:NetworkmanagerConnectPeer bgpOptions.peerAsn number to string",
			"newly required index/ssoadminAccountAssignment:SsoadminAccountAssignment targetType",
			"added index/wafv2WebAclRule:Wafv2WebAclRule",
		}},
	} {
		t.Run(upgrade.name, func(t *testing.T) {
			report, err := gen.Diff(release(t, upgrade.name, upgrade.from).Dump, release(t, upgrade.name, upgrade.to))
			harness.Must(t, err)
			var lines []string
			for i, c := range report.Changes {
				if c.Breaking != (i < upgrade.breaking) {
					t.Fatalf("want %d breaking changes, first; got %s", upgrade.breaking, report.Summary())
				}
				words := []string{c.Kind, strings.TrimPrefix(c.Token, upgrade.name+":"), c.Property, c.Detail}
				lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
			}
			for _, want := range upgrade.changes {
				if !slices.Contains(lines, want) {
					t.Errorf("the report lacks %q", want)
				}
			}
		})
	}
}

// whole generates all of a provider, and binds its schema as `pulumi package gen-sdk` does.
func whole(t *testing.T, name, version string) (out *gen.Output, spec schema.PackageSpec, size int) {
	out, err := gen.Generate(release(t, name, version))
	harness.Must(t, err)
	data := out.Files[slices.IndexFunc(out.Files, func(f gen.File) bool { return f.Name == "schema.json" })].Data
	harness.Must(t, json.Unmarshal(data, &spec))
	_, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	harness.Must(t, err)
	if diagnostics.HasErrors() || len(out.Report.Unserved) > 0 {
		t.Error(diagnostics.Errs(), out.Report.Unserved)
	}
	for token := range spec.Types {
		if name := token[strings.LastIndex(token, ":")+1:]; len(name) >= 120 {
			t.Errorf("%s is too long", name)
		}
	}
	return out, spec, len(data)
}

func TestAllOfAWS(t *testing.T) {
	_, spec, size := whole(t, "aws", "6.46.0")
	// Each action is a resource too. Functions: data sources, ephemeral resources, provider functions, actions and terraformConfig.
	if len(spec.Resources) != 1659+11 || len(spec.Functions) != 663+10+4+11+1 || size > 19_500_000 {
		t.Errorf("%d resources, %d functions, %d bytes", len(spec.Resources), len(spec.Functions), size)
	}
	inputs := func(file, name string) map[string]schema.PropertySpec {
		return spec.Resources["aws:index/"+file+":"+name].InputProperties
	}
	rule := spec.Types[strings.TrimPrefix(inputs("wafv2WebAcl", "Wafv2WebAcl")["rules"].Items.Ref, "#/types/")]
	if got := rule.Properties["statement"].Ref; !strings.HasSuffix(got, ":Wafv2WebAclRuleStatementBlock") {
		t.Error(got)
	}
	if got := inputs("wafv2WebAclRule", "Wafv2WebAclRule")["statements"].Items.Ref; !strings.HasSuffix(got, ":Wafv2WebAclRuleStatement") {
		t.Error(got)
	}
	website := inputs("s3BucketWebsiteConfiguration", "S3BucketWebsiteConfiguration")
	if website["routingRule"].Type != "array" || website["routingRules"].Type != "string" {
		t.Error(website)
	}
}
