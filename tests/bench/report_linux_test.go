package bench

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"testing"

	h "github.com/tfadapt/tfadapt/tests/internal/harness"
)

const (
	resultsFile = "results.json"
	pageFile    = "../../docs/performance.md"
	chartFile   = "../../docs/performance.svg"
	readmeFile  = "../../README.md"
)

var write = flag.Bool("write", false, "put the rows that were measured into "+resultsFile+" and the docs")

var measured []row

func add(t table, work, unit string, f figures) {
	measured = append(measured, row{Table: t, Work: work, Unit: unit, Figures: f})
}

func TestMain(m *testing.M) {
	status := m.Run()
	for t := range peers {
		if slices.ContainsFunc(measured, func(r row) bool { return r.Table == t }) {
			fmt.Print("\n", t.markdown(measured))
		}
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
	for table := range peers {
		h.Contains(t, h.ReadFile(t, pageFile), table.markdown(rows))
	}
	h.Contains(t, h.ReadFile(t, readmeFile), sampleMarkdown(rows))
	h.Equal(t, "chart", h.ReadFile(t, chartFile), chart(sample(rows)))
}

func load() (rows []row, err error) {
	text, err := os.ReadFile(resultsFile)
	if err == nil {
		err = json.Unmarshal(text, &rows)
	}
	return rows, err
}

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
	errs := []error{
		os.WriteFile(resultsFile, append(results, '\n'), 0o644),
		os.WriteFile(chartFile, []byte(chart(sample(rows))), 0o644),
		fillMarker(readmeFile, "sample", sampleMarkdown(rows)),
	}
	for t := range peers {
		errs = append(errs, fillMarker(pageFile, string(t), t.markdown(rows)))
	}
	return errors.Join(errs...)
}

func fillMarker(file, name, text string) error {
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	marked := regexp.MustCompile(`(?s)(<!-- make bench: ` + name + ` -->\n).*?(<!-- end -->)`)
	return os.WriteFile(file, marked.ReplaceAll(page, []byte("${1}"+text+"${2}")), 0o644)
}
