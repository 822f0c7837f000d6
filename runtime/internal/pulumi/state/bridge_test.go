package state_test

import (
	"strings"
	"testing"

	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/state"
)

func secret(json string) string {
	return `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","value":` + json + `}`
}

func loadBridged(t *testing.T, outputs string) *state.Saved {
	t.Helper()
	saved, err := state.Load(parse(t, outputs), "t-1", today)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestTheBridgesVersionsAndPrivateBytes(t *testing.T) {
	const sdk = `{"schema_version":"2","e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":6}}`
	quoted := func(meta string) string { return `"` + strings.ReplaceAll(meta, `"`, `\"`) + `"` }
	for name, c := range map[string]struct {
		members, private string
		version          int64
	}{
		"SDKv2's private state itself": {`"__meta":` + quoted(sdk), sdk, 2},
		"the envelope":                 {`"__meta":` + quoted(`{"schema_version":"1","private_state":"AAE="}`), "\x00\x01", 1},
		"the envelope as a secret":     {`"__meta":` + secret(quoted(`{"schema_version":"1"}`)), "", 1},
		"no version in __meta":         {`"big":null,"__meta":` + quoted(`{"k":1}`), `{"k":1}`, 0},
		"no __meta, but a delta":       {`"big":null,"__pulumi_raw_state_delta":{"obj":{}}`, "", 0},
		"neither, with SDKv2's nulls":  {`"big":null`, "", today.Version},
		"neither, with no nulls":       {`"big":1`, "", 0},
	} {
		saved := loadBridged(t, "{"+c.members+"}")
		if saved.Version != c.version || string(saved.Private) != c.private || len(saved.Warnings) > 0 {
			t.Errorf("%s: version %d, private %q, warnings %q", name, saved.Version, saved.Private, saved.Warnings)
		}
	}
}

func TestTheBridgesDeltaRestoresTheOldJSON(t *testing.T) {
	for name, c := range map[string]struct{ members, delta, want string }{
		"names": {
			`"fromPort":1,"rules":["x"],"extra":1`, `"renamed":{"rules":"rule"},"ignored":["extra","extra"]`, `{"from_port":1,"rule":["x"]}`,
		},
		"flattened lists": {
			`"opt":{"isOn":true}`, `"ps":{"opt":{"plu":{"i":{"obj":{}}}},"none":{"plu":{}}}`, `{"none":[],"opt":[{"is_on":true}]}`,
		},
		"collections": {
			`"tags":{"aB":[{"cD":1}]}`, `"ps":{"tags":{"map":{"el":{"aB":{"arr":{"el":{"0":{"obj":{}}}}}}}}}`, `{"tags":{"aB":[{"c_d":1}]}}`,
		},
		"numbers": {`"n":` + secret(`"9007199254740993"`), `"ps":{"n":{"num":{}}}`, `{"n":9007199254740993}`},
		"replacements": {
			`"d":1`, `"ps":{"d":` + secret(`{"replace":{"raw":[2]}}`) + `,"gone":{"replace":{"raw":null}}}`, `{"d":[2],"gone":null}`,
		},
		"__defaults": {`"tags":{"a":"b","__defaults":[]}`, `"ps":{"tags":{"map":{}}}`, `{"tags":{"a":"b"}}`},
	} {
		saved := loadBridged(t, `{`+c.members+`,"__pulumi_raw_state_delta":{"obj":{`+c.delta+`}}}`)
		if got := string(saved.JSON.AppendJSON(nil)); got != c.want || len(saved.Warnings) > 0 {
			t.Errorf("%s: restored %s, want %s; warnings %q", name, got, c.want, saved.Warnings)
		}
	}
}

func TestADeltaThatDoesNotFitGivesWayToTodaysSchema(t *testing.T) {
	const want = `{"any":null,"big":null,"id":"t-1","rule":[{"from_port":80}]}`
	for _, delta := range []string{
		`{}`, `{"obj":{}}`, `{"obj":{"ps":{"rule":{"arr":{}}}}}`, `{"obj":{"ps":{"rule":{"future":{}}}}}`, `"text"`,
	} {
		saved := loadBridged(t, `{"rule":{"fromPort":80},"__pulumi_raw_state_delta":`+delta+`}`)
		got, warnings := string(saved.JSON.AppendJSON(nil)), strings.Join(saved.Warnings, "\n")
		if got != want || !strings.Contains(warnings, "does not fit") {
			t.Errorf("%s: restored %s; warnings %q", delta, got, warnings)
		}
	}
}
