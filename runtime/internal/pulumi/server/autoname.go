package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
	"unicode/utf8"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfadapt/tfadapt/runtime/adapter"
	"github.com/tfadapt/tfadapt/runtime/internal/diag"
	"github.com/tfadapt/tfadapt/runtime/internal/link"
	"github.com/tfadapt/tfadapt/runtime/internal/pulumi/urn"
	"github.com/tfadapt/tfadapt/runtime/internal/types"
	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

const (
	defaultSuffixLength = 7
	hexDigits           = "0123456789abcdef"
)

type namedRequest interface {
	GetName() string
	GetUrn() string
}

func logicalName(req namedRequest) string { return cmp.Or(req.GetName(), urn.Name(req.GetUrn())) }

func isEnforced(req *pulumirpc.CheckRequest) bool {
	return req.GetAutonaming().GetMode() == pulumirpc.CheckRequest_AutonamingOptions_ENFORCE
}

// newName makes a name under the stack's auto-naming mode. It is empty if a hook wants none. With an error, the name
// only serves to find out whether the resource wants one at all.
func (s *Server) newName(ctx context.Context, r *adapter.Resource, req *pulumirpc.CheckRequest, inputs value.Value) (string, error) {
	rule := r.AutoName
	naming := link.Naming{Logical: logicalName(req), Seed: req.GetRandomSeed()}
	if len(naming.Seed) == 0 {
		naming.Seed = []byte(rand.Text())
	}
	naming.Proposed = decorated(rule, withSuffix(rule, naming.Logical, naming.Seed))
	switch options := req.GetAutonaming(); {
	case options == nil:
	case options.GetMode() == pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return naming.Proposed, errors.New("automatic naming is disabled for this stack; give the resource a name")
	case isEnforced(req):
		return options.GetProposedName(), nil
	default:
		naming.Proposed = decorated(rule, options.GetProposedName())
	}
	name, err := s.session.HookName(ctx, r, naming, inputs)
	if err != nil {
		return naming.Proposed, err
	}
	if rule.MaxLength > 0 && len(name) > rule.MaxLength {
		return name, fmt.Errorf("the automatic name %q is longer than %d characters; shorten the resource's name in the program, "+
			"or give it one here", name, rule.MaxLength)
	}
	return name, nil
}

func withSuffix(rule *adapter.AutoName, logical string, seed []byte) string {
	length := cmp.Or(rule.SuffixLength, defaultSuffixLength)
	if length < 0 {
		return logical
	}
	digest := sha256.Sum256(seed)
	if digits := hex.EncodeToString(digest[:]); rule.Alphabet == "" && length <= len(digits) {
		return logical + rule.Separator + digits[:length]
	}
	alphabet := []rune(cmp.Or(rule.Alphabet, hexDigits))
	random := mathrand.NewChaCha8(digest)
	suffix := make([]rune, length)
	for i := range suffix {
		suffix[i] = alphabet[random.Uint64()%uint64(len(alphabet))]
	}
	return logical + rule.Separator + string(suffix)
}

func decorated(rule *adapter.AutoName, name string) string {
	return inCase(rule, rule.Prefix+name+rule.Postfix)
}

func inCase(rule *adapter.AutoName, text string) string {
	switch {
	case rule.Lower:
		return strings.ToLower(text)
	case rule.Upper:
		return strings.ToUpper(text)
	}
	return text
}

// isRandomName reports whether a name has the form that the package's rule gives, with a random suffix.
func (s *Server) isRandomName(r *adapter.Resource, name, logical string) bool {
	rule := r.AutoName
	suffix, hasStart := strings.CutPrefix(name, inCase(rule, rule.Prefix+logical+rule.Separator))
	suffix, hasEnd := strings.CutSuffix(suffix, inCase(rule, rule.Postfix))
	return hasStart && hasEnd && !s.session.HasNameHook(r) &&
		utf8.RuneCountInString(suffix) == cmp.Or(rule.SuffixLength, defaultSuffixLength) &&
		strings.Trim(suffix, inCase(rule, cmp.Or(rule.Alphabet, hexDigits))) == ""
}

// makesFreshNames reports whether the new object of a replacement gets another automatic name. A hook shows that by
// what it makes of two seeds.
func (s *Server) makesFreshNames(ctx context.Context, r *adapter.Resource, logical string, inputs value.Value) bool {
	if !s.session.HasNameHook(r) {
		return r.AutoName.SuffixLength >= 0
	}
	inputs = inputs.With(types.Index(r.Encoder, r.AutoName.Field), value.Value{})
	ctx = diag.Quiet(ctx)
	first, firstErr := s.newName(ctx, r, &pulumirpc.CheckRequest{Name: logical}, inputs)
	second, secondErr := s.newName(ctx, r, &pulumirpc.CheckRequest{Name: logical}, inputs)
	return cmp.Or(firstErr, secondErr) == nil && first != second
}
