package mergepatch

import "testing"

func TestKeysComeInOneOrder(t *testing.T) {
	const (
		first  = `{"m": {"x": 9007199254740993}, "gone": 1}`
		second = `{"z": "<", "m": {"c": 1, "b": 2, "a": 3}, "gone": null, "a": true}`
	)
	for name, c := range map[string]struct {
		merge func(a, b []byte) ([]byte, error)
		want  string
	}{
		"Apply": {Apply, `{"a":true,"m":{"a":3,"b":2,"c":1,"x":9007199254740993},"z":"<"}`},
		"Join":  {Join, `{"a":true,"gone":null,"m":{"a":3,"b":2,"c":1,"x":9007199254740993},"z":"<"}`},
	} {
		if got, err := c.merge([]byte(first), []byte(second)); err != nil || string(got) != c.want {
			t.Errorf("%s gives %s, %v; want %s", name, got, err, c.want)
		}
	}
}
