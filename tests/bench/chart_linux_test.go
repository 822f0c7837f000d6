package bench

import (
	"fmt"
	"html"
	"strings"
)

// chart draws each comparison as two bars, of which the longer has the full width.
func chart(comparisons []comparison) string {
	const (
		width, left, full = 960, 380, 420
		top, bar, gap     = 40, 15, 16
	)
	colors := map[side]string{ours: "#1f6feb", bridge: "#e0913a", static: "#e0913a", tofu: "#8b949e"}
	var body strings.Builder
	fmt.Fprintf(&body, `<text x="%d" y="25" font-weight="bold">Shorter is better</text>`+"\n", left)
	y := top
	for _, c := range comparisons {
		fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-12, y+bar+4, html.EscapeString(c.Work))
		for _, s := range []side{ours, c.peer} {
			length := full * c.Figures[s] / max(c.Figures[ours], c.Figures[c.peer])
			fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, y, length, bar-2, colors[s])
			fmt.Fprintf(&body, `<text x="%.1f" y="%d" font-size="12">%s: %s</text>`+"\n", left+length+6, y+bar-4, titles[s], c.figure(s))
			y += bar
		}
		y += gap
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
%s</svg>
`, width, y, &body)
}
