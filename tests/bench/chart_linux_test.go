package bench

import (
	"fmt"
	"html"
	"strings"
)

// chart draws each row that has a target and a figure for the bridge, with that figure as the full width.
func chart(rows []row) string {
	const (
		width, left, full = 860, 300, 470
		top, bar, gap     = 44, 15, 16
	)
	colors := map[side]string{floor: "#8b949e", ours: "#1f6feb", bridge: "#e0913a"}
	names := map[side]string{floor: "provider alone", ours: "tfadapt", bridge: "dynamic bridge"}
	var body strings.Builder
	box := func(x, y int, length float64, s side, label string) {
		fmt.Fprintf(&body, `<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/><text x="%.1f" y="%d" font-size="12">%s</text>`+"\n",
			x, y, length, bar-2, colors[s], float64(x)+length+6, y+bar-4, label)
	}
	fmt.Fprintf(&body, `<text x="%d" y="25" text-anchor="end" font-weight="bold">Shorter is better</text>`+"\n", left-12)
	for i, s := range allSides {
		box(left+i*140, 14, bar-2, s, names[s])
	}
	y := top
	for _, r := range rows {
		if len(r.Targets) == 0 || r.Figures[bridge] == 0 {
			continue
		}
		fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", left-12, y+len(r.Figures)*bar/2+4, html.EscapeString(r.Work))
		for _, s := range allSides {
			if figure, ok := r.Figures[s]; ok {
				box(left, y, full*figure/r.Figures[bridge], s, r.figure(s))
				y += bar
			}
		}
		y += gap
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
%s</svg>
`, width, y, &body)
}
