package gen_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfadapt/tfadapt/gen"
)

func TestAliasesOutliveAnExclusion(t *testing.T) {
	const renamed = labSettings + "resources: {lab_x: {name: Second}}\n"
	var lock []byte
	release := func(settings string) *gen.Output {
		in := input(settings, dumpOf("{}"))
		in.Lock.Data = lock
		out := generate(t, in)
		lock = out.Lock
		return out
	}
	release(labSettings)
	release(renamed)

	excluded := release(labSettings + "exclude: [lab_x]")
	removal := []gen.Change{{Kind: "removed", Breaking: true, Token: "lab:index/second:Second"}}
	if diff := cmp.Diff(removal, excluded.Report.Changes); diff != "" {
		t.Error(diff)
	}
	if again := release(labSettings + "exclude: [lab_x]"); len(again.Report.Changes) > 0 || !bytes.Equal(again.Lock, excluded.Lock) {
		t.Errorf("a second run changes %v, and the lock to %s", again.Report.Changes, again.Lock)
	}

	back := release(renamed)
	if code := contents(back)["second_gen.go"]; !strings.Contains(code, `Aliases: []string{"lab:index/x:X"}`) {
		t.Errorf("the resource has lost its alias:\n%s", code)
	}
	if bytes.Contains(back.Lock, []byte("retired")) {
		t.Errorf("the lock is %s", back.Lock)
	}
}

func TestATokenOutlivesAReleaseThatLacksTheResource(t *testing.T) {
	in := input(labSettings+"resources: {lab_x: {name: First}}", dumpOf("{}"))
	for _, dump := range []string{strings.Replace(dumpOf("{}"), "lab_x", "lab_y", 1), dumpOf("{}")} {
		lock := generate(t, in).Lock
		in = input(labSettings, dump)
		in.Lock.Data = lock
	}
	if code := contents(generate(t, in))["x_gen.go"]; !strings.Contains(code, `Aliases: []string{"lab:index/first:First"}`) {
		t.Errorf("the resource has lost its old token:\n%s", code)
	}
}

func TestARenameInTerraformAloneIsNoChange(t *testing.T) {
	with := func(name, kind string) string {
		block := `{"attributes":{"a":{"type":"` + kind + `","optional":true}}}`
		return dumpOf(`{"block_types":{"` + name + `":{"nesting_mode":"single","block":` + block + `}}}`)
	}
	const settings = labSettings + "resources: {lab_x: {properties: {insecure: {name: insecureTls}}}}"
	old := generate(t, input(labSettings, with("insecure_tls", "bool"))).Lock
	for kind, want := range map[string][]gen.Change{
		"bool":   {},
		"string": {{Kind: "retyped", Breaking: true, Token: "lab:index/x:X", Property: "insecureTls.a", Detail: "boolean to string"}},
	} {
		in := input(settings, with("insecure", kind))
		in.Lock.Data = old
		if diff := cmp.Diff(want, generate(t, in).Report.Changes); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSettingsThatAreNamedAsCredentialsAreSecret(t *testing.T) {
	secret := map[string]bool{
		"token": true, "secret_key": true, "client_key_data": true, "proxy_password": true, "credentials": true,
		"token_url": false, "password_file": false, "shared_credentials_files": false, "kms_key": false, "session_token": false,
	}
	var attributes []string
	for name := range secret {
		attributes = append(attributes, `"`+name+`":{"type":"string","optional":true}`)
	}
	schema := `{"block":{"attributes":{` + strings.Join(attributes, ",") + `}}}`
	out := generate(t, input(labSettings+"config: {properties: {session_token: {secret: false}}}",
		`{"format_version":"1.0","provider_schemas":{"test/lab":{"provider":`+schema+`,"resource_schemas":{"lab_x":`+schema+`}}}}`))
	files := contents(out)
	for name, want := range secret {
		if got := strings.Contains(files["config_gen.go"], " is "+name+" (optional, sensitive)"); got != want {
			t.Errorf("%s: secret is %t", name, got)
		}
	}
	if strings.Contains(files["x_gen.go"], "Sensitive") {
		t.Error("the rule has reached a resource")
	}
}
