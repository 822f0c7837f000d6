package diag_test

import (
	"testing"

	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

func TestMask(t *testing.T) {
	for _, c := range []struct{ secret, message, want string }{
		{"hunter2", "bad password xhunter2x", "bad password x[secret]x"},
		{"a\"b\nc<", `got "a\"b\nc<" and "a\"b\nc\u003c"`, `got "[secret]" and "[secret]"`},
		{"BEGIN KEY\nMIIEvQIBADANBgkq\nEND", "line:\n    MIIEvQIBADANBgkq", "line:\n    [secret]"},
		{"pw", `a pwd is not "pw"`, `a pwd is not "[secret]"`},
		{"secret", "secret secretsecret", "[secret] [secret]"},
		{" ", "a b", "a b"},
	} {
		parent := &diag.Scope{}
		parent.Hide(value.Value{Kind: value.List, Secret: true, Elems: []value.Value{value.Str(c.secret)}})
		if got := (&diag.Scope{Parent: parent}).Mask(c.message); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.secret, c.message, got, c.want)
		}
	}
}
