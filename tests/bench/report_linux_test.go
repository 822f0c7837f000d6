package bench

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const (
	resultsFile = "results.json"
	pageFile    = "../../docs/performance.md"
	chartFile   = "../../docs/performance.svg"
)

var write = flag.Bool("write", false, "put the rows that were measured into "+resultsFile+" and the docs")

// A side is one of the things that a row compares.
type side string

const (
	floor  side = "floor"
	ours   side = "tfadapt"
	bridge side = "bridge"
	// tenth is tfadapt on a job a tenth the size.
	tenth side = "tenth"
)

type figures map[side]float64

type row struct {
	Work    string  `json:"work"`
	Unit    string  `json:"unit,omitempty"`
	Figures figures `json:"figures"`
	// Targets are the most that our figure may be, as a multiple of another side's. Under is a bound of its own.
	Targets figures `json:"targets,omitempty"`
	Under   float64 `json:"under,omitempty"`
}

var measured []row

func add(r row) { measured = append(measured, r) }

func TestMain(m *testing.M) {
	status := m.Run()
	if len(measured) > 0 {
		fmt.Print("\n", tables(measured))
	}
	if *write && status == 0 {
		if err := save(); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(status)
}

func TestDocsShowTheResults(t *testing.T) {
	rows, err := load()
	h.Must(t, err)
	h.Contains(t, h.ReadFile(t, pageFile), tables(rows))
	h.Equal(t, "chart", h.ReadFile(t, chartFile), chart(rows))
}

func load() (rows []row, err error) {
	text, err := os.ReadFile(resultsFile)
	if err == nil {
		err = json.Unmarshal(text, &rows)
	}
	return rows, err
}

var writtenPart = regexp.MustCompile(`(?s)(<!-- make bench -->\n).*(<!-- end -->)`)

// save keeps the earlier rows that this run left out.
func save() error {
	rows, err := load()
	if err != nil {
		return err
	}
	for _, r := range measured {
		if i := slices.IndexFunc(rows, func(old row) bool { return old.Work == r.Work }); i >= 0 {
			rows[i] = r
		} else {
			rows = append(rows, r)
		}
	}
	results, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		return err
	}
	page, err := os.ReadFile(pageFile)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(resultsFile, append(results, '\n'), 0o644), os.WriteFile(chartFile, []byte(chart(rows)), 0o644),
		os.WriteFile(pageFile, writtenPart.ReplaceAll(page, []byte("${1}"+tables(rows)+"${2}")), 0o644))
}

func tables(rows []row) string {
	sides := "| Work | Floor | tfadapt | Bridge | Of the floor | Of the bridge | Target |\n|---|--:|--:|--:|--:|--:|---|\n"
	growth := "| Job | A tenth of it | All of it | Growth | Target |\n|---|--:|--:|--:|---|\n"
	line := func(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	for _, r := range rows {
		if _, grows := r.Figures[tenth]; grows {
			growth += line(r.Work, r.figure(tenth), r.figure(ours), r.ratio(tenth), r.verdict())
		} else {
			sides += line(r.Work, r.figure(floor), r.figure(ours), r.figure(bridge), r.ratio(floor), r.ratio(bridge), r.verdict())
		}
	}
	return sides + "\n" + growth
}

func (r row) figure(s side) string {
	if figure, ok := r.Figures[s]; ok {
		return r.amount(figure)
	}
	return ""
}

func (r row) amount(figure float64) string {
	if r.Unit == "ms" && figure >= 10_000 {
		return number(figure/1000) + " s"
	}
	return strings.TrimSpace(number(figure) + " " + r.Unit)
}

func (r row) ratio(to side) string {
	if other, ok := r.Figures[to]; ok {
		return number(r.Figures[ours]/other) + "×"
	}
	return ""
}

func (r row) verdict() string {
	var all []string
	judge := func(target string, met bool) {
		all = append(all, target+map[bool]string{true: ": met", false: ": **missed**"}[met])
	}
	for _, s := range []side{floor, bridge, tenth} {
		if most, ok := r.Targets[s]; ok {
			judge(strings.TrimSuffix(fmt.Sprintf("%.3g× %s", most, s), " "+string(tenth)), r.Figures[ours] <= most*r.Figures[s])
		}
	}
	if r.Under > 0 {
		judge("under "+r.amount(r.Under), r.Figures[ours] < r.Under)
	}
	return strings.Join(all, "; ")
}

// number shows three digits, or all those before the point.
func number(x float64) string {
	decimals := 0
	if x != math.Trunc(x) {
		decimals = min(max(2-int(math.Floor(math.Log10(x))), 0), 3)
	}
	return message.NewPrinter(language.English).Sprintf(fmt.Sprintf("%%.%df", decimals), x)
}
