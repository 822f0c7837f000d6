package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A side is one of the things that a row compares.
type side string

const (
	ours   side = "tfadapt"
	floor  side = "floor"
	bridge side = "bridge"
	static side = "static bridge"
	tofu   side = "opentofu"
	// base is tfadapt on other work, which the row names.
	base side = "base"
)

var titles = map[side]string{
	ours: "tfadapt", floor: "Provider alone", bridge: "Dynamic bridge", static: "Static bridge", tofu: "OpenTofu", base: "Against",
}

// A table is named as its marker in the docs is.
type table string

const (
	runs   table = "runs"
	calls  table = "calls"
	linked table = "linked"
	builds table = "builds"
	itself table = "itself"
	growth table = "growth"
)

// peers are the sides that each table sets beside ours.
var peers = map[table][]side{
	runs: {bridge, tofu}, calls: {bridge, floor}, linked: {static}, builds: {bridge}, itself: {base}, growth: {base},
}

type figures map[side]float64

type row struct {
	Table   table   `json:"table"`
	Work    string  `json:"work"`
	Unit    string  `json:"unit,omitempty"`
	Figures figures `json:"figures"`
}

// A comparison is one row against one peer.
type comparison struct {
	row
	peer side
}

// sample picks the comparisons of the README and the chart: the largest gains, the smallest, and what is between.
func sample(rows []row) (picked []comparison) {
	for _, c := range []struct {
		work string
		peer side
	}{
		{"Quiet preview, 60 Kubernetes Deployments", tofu},
		{"Quiet preview, 60 Kubernetes Deployments", bridge},
		{"Up, 60 Kubernetes Deployments", bridge},
		{"Quiet preview, 100 random passwords", tofu},
		{"Quiet preview, 100 random passwords", bridge},
		{"First preview, aws", bridge},
		{"Plugin's own peak memory, aws", bridge},
		{"Operation, linked provider", static},
		{"From the aws binary to a plugin: dump, generate and build", bridge},
	} {
		if i := slices.IndexFunc(rows, func(r row) bool { return r.Work == c.work }); i >= 0 {
			picked = append(picked, comparison{rows[i], c.peer})
		}
	}
	return picked
}

func line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (t table) markdown(rows []row) string {
	header := []string{"Work", titles[ours]}
	for _, peer := range peers[t] {
		header = append(header, titles[peer], "Ratio")
	}
	text := line(header...) + "|---|" + strings.Repeat("--:|", len(header)-1) + "\n"
	for _, r := range rows {
		if r.Table != t {
			continue
		}
		cells := []string{r.Work, r.figure(ours)}
		for _, peer := range peers[t] {
			cells = append(cells, r.figure(peer), r.ratio(peer))
		}
		text += line(cells...)
	}
	return text
}

func sampleMarkdown(rows []row) string {
	text := line("Work", "Against", titles[ours], "Theirs", "Ratio") + "|---|---|--:|--:|--:|\n"
	for _, c := range sample(rows) {
		text += line(c.Work, titles[c.peer], c.figure(ours), c.figure(c.peer), c.ratio(c.peer))
	}
	return text
}

func (r row) figure(s side) string {
	figure, ok := r.Figures[s]
	switch {
	case !ok:
		return ""
	case r.Unit == "ms" && figure >= 1000:
		return number(figure/1000) + " s"
	}
	return strings.TrimSpace(number(figure) + " " + r.Unit)
}

func (r row) ratio(to side) string {
	if other, ok := r.Figures[to]; ok {
		return fmt.Sprintf("%.2f×", r.Figures[ours]/other)
	}
	return ""
}

// number shows three digits, or all those before the point.
func number(x float64) string {
	decimals := 0
	if x != math.Trunc(x) {
		decimals = min(max(2-int(math.Floor(math.Log10(x))), 0), 3)
	}
	return message.NewPrinter(language.English).Sprintf(fmt.Sprintf("%%.%df", decimals), x)
}
