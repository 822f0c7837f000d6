package repo

import (
	"fmt"
	"io"
	"time"
)

// progress redraws one line of a terminal. A short run shows nothing. An empty stage clears the line.
func progress(out io.Writer) func(stage string, done, total int) {
	const interval = 200 * time.Millisecond
	drawn, width := time.Now(), 0
	return func(stage string, done, total int) {
		switch {
		case stage == "" && width > 0:
			fmt.Fprintf(out, "\r%*s\r", width, "")
			width = 0
		case stage != "" && time.Since(drawn) >= interval:
			if total > 1 {
				stage = fmt.Sprintf("%s %d/%d", stage, done, total)
			}
			drawn = time.Now()
			width = max(width, len(stage))
			fmt.Fprintf(out, "\r%-*s", width, stage)
		}
	}
}

func (r *Repo) progressDone() {
	if r.Input.Progress != nil {
		r.Input.Progress("", 0, 0)
	}
}
