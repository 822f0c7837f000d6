package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	placeholder = "[secret]"
	// A secret shorter than wholeWord is masked only as a word, or it would eat every message.
	wholeWord = shortest + 1
	// A line of a secret that has at least longLine bytes is masked by itself, since messages wrap and indent.
	longLine = 3 * shortest
)

// Mask returns text without the secrets that the keeper knows, in any of their spellings.
func (k *Keeper) Mask(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.indexPending()

	var masked strings.Builder
	done := 0
	for start, end := range k.index.find(text) {
		if end-start < wholeWord && isInsideWord(text, start, end) {
			continue
		}
		if start > done || masked.Len() == 0 {
			masked.WriteString(text[done:start])
			masked.WriteString(placeholder)
		}
		done = max(done, end)
	}
	return masked.String() + text[done:]
}

func (k *Keeper) indexPending() {
	for _, secret := range k.pending {
		k.index.add(secret)
		if !strings.Contains(secret, "\n") {
			continue
		}
		for line := range strings.Lines(secret) {
			if len(strings.TrimSpace(line)) >= longLine {
				k.index.add(line)
			}
		}
	}
	k.pending = nil
}

func isInsideWord(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return unicode.In(before, unicode.Letter, unicode.Digit) || unicode.In(after, unicode.Letter, unicode.Digit)
}
