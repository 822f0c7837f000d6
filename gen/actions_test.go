package gen_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/tfadapt/tfadapt/gen"
)

const (
	commandAction   = "lab:index/commandAction:CommandAction"
	commandActionV2 = "lab:index/commandActionV2:CommandActionV2"
)

// actionDump has the action lab_command with string arguments, and resources given as members of a JSON object.
func actionDump(resources string, arguments ...string) string {
	var attributes []string
	for _, name := range arguments {
		attributes = append(attributes, fmt.Sprintf(`%q:{"type":"string","required":true}`, name))
	}
	return fmt.Sprintf(`{"format_version":"1.0","provider_schemas":{"lab":{"resource_schemas":{%s},
		"action_schemas":{"lab_command":{"block":{"attributes":{%s}}}}}}}`, resources, strings.Join(attributes, ","))
}

// release generates with the lock of an earlier release, checks that a second run changes nothing, and returns the schema and lock.
func release(t *testing.T, lock []byte, settings, dump string) (schema.PackageSpec, []byte) {
	t.Helper()
	in := input(labSettings+settings, dump)
	in.Lock.Data = lock
	out := generate(t, in)
	save(t, in, out, t.TempDir())
	return specOf(t, out), out.Lock
}

func specOf(t *testing.T, out *gen.Output) schema.PackageSpec {
	t.Helper()
	var spec schema.PackageSpec
	if err := json.Unmarshal([]byte(contents(out)["schema.json"]), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func wantKeys[V any](t *testing.T, got map[string]V, want ...string) {
	t.Helper()
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(got))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnActionIsAResourceAndAFunction(t *testing.T) {
	spec, _ := release(t, nil, "", actionDump("", "script", "id"))
	wantKeys(t, spec.Resources, commandAction)
	wantKeys(t, spec.Resources[commandAction].InputProperties, "script", "commandId", "triggers")
	wantKeys(t, spec.Resources[commandAction].Properties, "script", "commandId", "triggers")
	wantKeys(t, spec.Functions["lab:index/invokeCommand:invokeCommand"].Inputs.Properties, "script", "commandId")
}

func TestAnActionsResourceKeepsItsToken(t *testing.T) {
	const resource = `"lab_command_action":{"block":{}}`
	const block = `"lab_command":{"block":{"block_types":{"action":{"nesting_mode":"single","block":{}}}}}`
	for name, c := range map[string]struct{ before, after, want string }{
		"a resource comes": {"", resource, commandAction},
		"a resource goes":  {resource, "", commandActionV2},
		"a type comes":     {"", block, commandAction},
		"a type goes":      {block, "", commandActionV2},
	} {
		t.Run(name, func(t *testing.T) {
			before, lock := release(t, nil, "", actionDump(c.before))
			wantKeys(t, before.Resources[c.want].InputProperties, "triggers")
			after, _ := release(t, lock, "", actionDump(c.after))
			wantKeys(t, after.Resources[c.want].InputProperties, "triggers")
			if _, clash := after.Types["lab:index/CommandAction:CommandAction"]; clash {
				t.Error("a type has the resource's name")
			}
		})
	}
}

func TestTriggersKeepTheirName(t *testing.T) {
	_, lock := release(t, nil, "", actionDump(""))
	spec, _ := release(t, lock, "", actionDump("", "triggers"))
	wantKeys(t, spec.Resources[commandAction].InputProperties, "triggers", "labTriggers")

	spec, lock = release(t, nil, "", actionDump("", "triggers"))
	wantKeys(t, spec.Resources[commandAction].InputProperties, "triggers", "actionTriggers")
	spec, _ = release(t, lock, "", actionDump(""))
	wantKeys(t, spec.Resources[commandAction].InputProperties, "actionTriggers")
}

func TestARenamedActionsResourceHasAnAlias(t *testing.T) {
	_, lock := release(t, nil, "", actionDump(""))
	spec, _ := release(t, lock, "actions: {lab_command: {module: shell, name: run}}", actionDump(""))
	aliases := spec.Resources["lab:shell/runAction:RunAction"].Aliases
	if len(aliases) != 1 || aliases[0].Type != commandAction {
		t.Errorf("the aliases are %v", aliases)
	}
}

func TestALockWithNoActionResourcesKeepsItsNames(t *testing.T) {
	const lock = `{"format":1,"major":0,"config":{},
		"resources":{"lab_command_action":{"token":"` + commandAction + `"}},
		"actions":{"lab_command":{"token":"lab:index/invokeCommand:invokeCommand","properties":{"id":"id string required"}}}}`
	spec, _ := release(t, []byte(lock), "", actionDump(`"lab_command_action":{"block":{}}`, "id"))
	wantKeys(t, spec.Resources, commandAction, commandActionV2)
	wantKeys(t, spec.Resources[commandActionV2].InputProperties, "id", "triggers")
	wantKeys(t, spec.Resources[commandActionV2].Properties, "triggers")
}
