package diag

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tfadapt/tfadapt/runtime/internal/value"
)

// Level is how much a message matters.
type Level uint8

// The levels.
const (
	Debug Level = iota
	Progress
	Warning
)

// Scope is where one operation's messages go, and the secrets that they must not show.
type Scope struct {
	// Parent holds secrets that outlast the operation, such as the provider's configuration.
	Parent *Scope
	// Emit gets each message, masked. It may be nil.
	Emit func(level Level, text string)
	// Shared passes secrets on to Parent, which masks provider logs: those belong to no one operation.
	Shared bool

	mu sync.Mutex
	// values are only searched for secrets once there is a message.
	values []value.Value
}

type scopeKey struct{}

// With returns a context whose messages go to s.
func With(ctx context.Context, s *Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, s)
}

// From returns the context's scope, or one that drops its messages.
func From(ctx context.Context) *Scope {
	if s, ok := ctx.Value(scopeKey{}).(*Scope); ok {
		return s
	}
	return &Scope{}
}

// Quiet returns a context that drops its messages, for calls that only try something out.
func Quiet(ctx context.Context) context.Context { return With(ctx, &Scope{Parent: From(ctx)}) }

// Warn sends a warning to the context's scope.
func Warn(ctx context.Context, text string) { From(ctx).Say(Warning, text) }

// Say sends a message.
func (s *Scope) Say(level Level, text string) {
	if s.Emit != nil {
		s.Emit(level, s.Mask(text))
	}
}

// Hide keeps the secrets in v out of the scope's messages.
func (s *Scope) Hide(v value.Value) {
	if s.Shared {
		v.Secrets(func(text string) {
			s.Parent.Hide(value.Value{Kind: value.String, Secret: true, Text: strings.Clone(text)})
		})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(s.values, v)
}

const (
	masked = "[secret]"
	// A secret shorter than wholeWord is masked only as a word, or it would eat every message.
	wholeWord = 5
	// A line of a secret at least longLine long is masked alone, since messages wrap and indent.
	longLine = 12
)

// Mask returns text without the scope's secrets, whether they stand plain or escaped.
func (s *Scope) Mask(text string) string {
	var hidden []bool
	for _, secret := range s.spellings() {
		for from := 0; from < len(text); {
			at := strings.Index(text[from:], secret)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(secret)
			if from = end; len(secret) < wholeWord && insideWord(text, start, end) {
				continue
			}
			if hidden == nil {
				hidden = make([]bool, len(text))
			}
			for i := start; i < end; i++ {
				hidden[i] = true
			}
		}
	}
	if hidden == nil {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString(masked)
		}
	}
	return out.String()
}

func insideWord(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return unicode.In(before, unicode.Letter, unicode.Digit) || unicode.In(after, unicode.Letter, unicode.Digit)
}

func (s *Scope) spellings() []string {
	var all []string
	add := func(secret string) {
		if secret = strings.TrimSpace(secret); secret == "" {
			return
		}
		inGo, inJSON := strconv.Quote(secret), value.AppendString(nil, secret)
		all = append(all, secret, inGo[1:len(inGo)-1], string(inJSON[1:len(inJSON)-1]))
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= longLine {
				all = append(all, line)
			}
		}
	}
	for ; s != nil; s = s.Parent {
		s.mu.Lock()
		for _, v := range s.values {
			v.Secrets(add)
		}
		s.mu.Unlock()
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// MaskError returns err without the scope's secrets. An error that holds none is returned as it is.
func (s *Scope) MaskError(err error) error {
	if err == nil {
		return nil
	}
	if text := s.Mask(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}
