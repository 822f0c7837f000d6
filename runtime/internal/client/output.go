package client

import (
	"bytes"
	"io"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
)

const (
	// maxLine is where a line with no end is broken. It is below what go-plugin takes for a handshake.
	maxLine = 32 << 10
	// maxKept bounds the output quoted in an error.
	maxKept = 6 << 10
)

// output takes all that a provider prints. It logs it, and keeps what would explain a crash: the start of a panic, or
// else the last lines. Debug and trace lines are not kept, since they often hold whole requests.
type output struct {
	log logger

	mu       sync.Mutex
	writers  []*lineWriter
	kept     []byte
	panicked bool
}

// lineWriter splits one stream into lines.
type lineWriter struct {
	mu      *sync.Mutex
	partial []byte
	line    func([]byte)
}

// writer returns a stream whose lines go to line, which runs under the output's lock.
func (o *output) writer(line func([]byte)) io.Writer {
	o.mu.Lock()
	defer o.mu.Unlock()
	w := &lineWriter{mu: &o.mu, line: line}
	o.writers = append(o.writers, w)
	return w
}

func (w *lineWriter) Write(b []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range bytes.Lines(b) {
		w.partial = append(w.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(w.partial) >= maxLine {
			w.line(bytes.TrimRight(w.partial, "\r\n"))
			w.partial = w.partial[:0]
		}
	}
	return len(b), nil
}

func (o *output) add(line []byte) {
	level := levelOf(line)
	o.log.print(level, line)
	if level == hclog.Trace || level == hclog.Debug {
		return
	}
	if !o.panicked && (bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: "))) {
		o.panicked = true
		o.kept = o.kept[:0]
	}
	if o.panicked && len(o.kept) > maxKept {
		return
	}
	o.kept = append(append(o.kept, line[:min(len(line), maxKept/2)]...), '\n')
	for !o.panicked && len(o.kept) > maxKept {
		_, o.kept, _ = bytes.Cut(o.kept, []byte("\n"))
	}
}

// last returns the kept output as the end of a message, or nothing.
func (o *output) last() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, w := range o.writers {
		if len(w.partial) > 0 {
			o.add(w.partial)
			w.partial = nil
		}
	}
	var lines []string
	for line := range bytes.Lines(bytes.TrimSpace(o.kept)) {
		lines = append(lines, readable(bytes.TrimRight(line, "\n")))
	}
	if lines == nil {
		return ""
	}
	return ". Its last output:\n" + strings.ToValidUTF8(strings.Join(lines, "\n"), "?")
}
