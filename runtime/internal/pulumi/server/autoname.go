package server

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const randomDigits = 7

// newName makes a name under the stack's auto-naming mode. With an error, the name only serves to find out whether
// the resource wants one at all.
func newName(rule *adapter.AutoName, req *pulumirpc.CheckRequest) (string, error) {
	logical := cmp.Or(req.GetName(), urn.Name(req.GetUrn()))
	seed := req.GetRandomSeed()
	if len(seed) == 0 {
		seed = []byte(rand.Text())
	}
	digest := sha256.Sum256(seed)
	name := logical + rule.Separator + hex.EncodeToString(digest[:])[:randomDigits]

	switch options := req.GetAutonaming(); {
	case options == nil:
	case options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return name, errors.New("automatic naming is disabled for this stack; give the resource a name")
	case options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_ENFORCE:
		return options.GetProposedName(), nil
	default:
		name = options.GetProposedName()
	}
	if rule.MaxLength > 0 && len(name) > rule.MaxLength {
		return name, fmt.Errorf("the automatic name %q is longer than %d characters; shorten the resource's name in the program, "+
			"or give it one here", name, rule.MaxLength)
	}
	return name, nil
}

// isRandomName reports whether a name has the form that newName gives by default.
func isRandomName(name string, rule *adapter.AutoName, logical string) bool {
	suffix, ok := strings.CutPrefix(name, logical+rule.Separator)
	return ok && len(suffix) == randomDigits && strings.Trim(suffix, "0123456789abcdef") == ""
}

// conflicts reports whether a failed validation speaks of an input that the program gave, such as name_prefix.
// The schema does not say what conflicts with what.
func conflicts(err error, t *adapter.Type, inputs value.Value) bool {
	var problems diag.Problems
	if !errors.As(err, &problems) {
		return false
	}
	for _, problem := range problems {
		words := strings.FieldsFunc(problem.Message(), func(c rune) bool { return c != '_' && !unicode.In(c, unicode.Letter, unicode.Digit) })
		for i := range t.Fields {
			if !inputs.Elems[i].IsNull() && slices.Contains(words, t.Fields[i].Name()) {
				return true
			}
		}
	}
	return false
}
