package gen_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
)

func TestOnlyTheSettingsDemandAProviderSetting(t *testing.T) {
	const dump = `{"format_version":"1.0","provider_schemas":{"lab":{"provider":{"block":{"attributes":{
		"address":{"type":"string","required":true},"region":{"type":"string","required":true}}}}}}}`
	spec := specOf(t, generate(t, input(labSettings+"config: {properties: {region: {required: true}}}", dump)))
	want := []string{"region"}
	if !slices.Equal(spec.Provider.RequiredInputs, want) || !slices.Equal(spec.Config.Required, want) {
		t.Errorf("the provider demands %v, and the configuration %v", spec.Provider.RequiredInputs, spec.Config.Required)
	}
}

func TestAPublishedTypeOfProviderSettingsStaysTheSame(t *testing.T) {
	const dump = `{"format_version":"1.0","provider_schemas":{"lab":{"provider":{"block":{"block_types":{
		"login":{"nesting_mode":"single","block":{"attributes":{"user":{"type":"string","required":true}}}}}}}}}}`
	const login = "lab:index/ProviderLogin:ProviderLogin"
	fresh, _ := release(t, nil, "", dump)
	_, lock := release(t, nil, "config: {properties: {login.user: {required: true}}}", dump)
	pinned, _ := release(t, lock, "", dump)
	if len(fresh.Types[login].Required) > 0 || !slices.Equal(pinned.Types[login].Required, []string{"user"}) {
		t.Errorf("a new type demands %v, and a published one %v", fresh.Types[login].Required, pinned.Types[login].Required)
	}
}

func TestTheFullestAddressIsThePackagesSource(t *testing.T) {
	for _, c := range []struct{ setting, dumped, want string }{
		{"lab", "lab", "lab"},
		{"lab", "example.com/acme/lab", "example.com/acme/lab"},
		{"acme/lab", "example.com/acme/lab", "example.com/acme/lab"},
		{"acme/lab", "lab", "registry.terraform.io/acme/lab"},
		{"example.com/acme/lab", "lab", "example.com/acme/lab"},
		{"example.com/acme/lab", "example.org/acme/lab", "example.com/acme/lab"},
	} {
		dump := fmt.Sprintf(`{"format_version":"1.0","provider_schemas":{%q:{"resource_schemas":{"lab_x":{"block":{}}}}}}`, c.dumped)
		code := contents(generate(t, input(labSettings+"provider: "+c.setting, dump)))["package_gen.go"]
		got := regexp.MustCompile(`\bSource: +"(.*)"`).FindStringSubmatch(code)
		if got == nil || got[1] != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
