// Package examples gives the examples of a snapshot their code in each language.
package examples

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tfadapt/tfadapt/gen/internal/convert"
	"github.com/tfadapt/tfadapt/gen/internal/docs"
	"github.com/tfadapt/tfadapt/gen/internal/host"
	"github.com/tfadapt/tfadapt/gen/internal/model"
	"github.com/tfadapt/tfadapt/gen/internal/sdk"
	"github.com/tfadapt/tfadapt/gen/internal/snapshot"
)

// Result says what a run has done.
type Result struct {
	// Converted counts the examples that got new code.
	Converted int
	// MissingHosts are by language.
	MissingHosts map[string]error
}

// A job is an example that needs code in one language.
type job struct {
	example *snapshot.Example
	program *convert.Program
}

// Convert fills in examples that have only their HCL. It takes the code of an earlier one where that is still right.
// The first package is the examples' own.
func Convert(ctx context.Context, packages []sdk.Package, all, earlier []*snapshot.Example) (Result, error) {
	schemas, err := newSchemas(packages)
	if err != nil {
		return Result{}, err
	}
	var others []*model.Package
	for _, p := range packages[1:] {
		others = append(others, p.Package)
	}
	own := packages[0].Package
	planner := planner{
		scope: convert.NewScope(own, others), own: own, entries: own.ByQualifiedName(), schemas: schemas,
		earlier: map[string]*snapshot.Example{}, jobs: map[string][]job{},
	}
	for _, example := range earlier {
		planner.earlier[example.Program] = example
	}
	for _, example := range all {
		planner.plan(example)
	}

	run := run{missing: map[string]error{}, converted: map[*snapshot.Example]bool{}}
	group, ctx := errgroup.WithContext(ctx)
	for language, jobs := range planner.jobs {
		group.Go(func() error { return run.language(ctx, newGenerator(language, schemas), language, jobs) })
	}
	err = group.Wait()
	return Result{Converted: len(run.converted), MissingHosts: run.missing}, err
}

type planner struct {
	scope   *convert.Scope
	own     *model.Package
	entries map[string]*model.Entry
	schemas *schemas
	// earlier is by the digest of the program, and jobs by language.
	earlier map[string]*snapshot.Example
	jobs    map[string][]job
}

func (p planner) plan(example *snapshot.Example) {
	*example = snapshot.Example{HCL: example.HCL, Uses: map[string]string{}, Code: map[string]docs.Text{}, Problems: map[string]string{}}
	programs := map[string]*convert.Program{}
	facts := []string{p.schemas.names}
	for _, language := range snapshot.Languages {
		program, err := p.scope.Convert(string(example.HCL), language)
		if err != nil {
			example.Problems[language] = oneLine(err.Error())
			continue
		}
		programs[language] = program
		facts = append(facts, language, program.PCL)
		example.Omitted = program.Omitted
		for name, paths := range program.Uses {
			both := strings.Fields(example.Uses[name] + " " + paths)
			slices.Sort(both)
			example.Uses[name] = strings.Join(slices.Compact(both), " ")
		}
	}
	if len(programs) == 0 {
		*example = snapshot.Example{HCL: example.HCL, Problem: example.Problems[snapshot.Languages[0]]}
		return
	}
	example.Names = snapshot.Names(p.own, p.entries, example.Uses)
	example.Program = snapshot.Digest(append(facts, example.Names)...)
	if earlier := p.earlier[example.Program]; earlier != nil {
		maps.Copy(example.Code, earlier.Code)
		maps.Copy(example.Problems, earlier.Problems)
	}
	for language, program := range programs {
		if example.Code[language] == "" && example.Problems[language] == "" {
			p.jobs[language] = append(p.jobs[language], job{example, program})
		}
	}
}

type run struct {
	// mutex also guards the examples.
	mutex     sync.Mutex
	missing   map[string]error
	converted map[*snapshot.Example]bool
}

func (r *run) language(ctx context.Context, g generator, language string, jobs []job) error {
	defer g.close()
	if err := g.start(ctx); errors.Is(err, host.ErrMissing) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.missing[language] = err
		return nil
	} else if err != nil {
		return err
	}
	for _, j := range jobs {
		code, problem := g.generate(ctx, j.program)
		if problem == nil {
			code, problem = j.program.Finish(code)
		}
		if problem == nil {
			problem = check(code, string(j.example.HCL))
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if errors.Is(problem, host.ErrDied) {
			g.close()
			if err := g.start(ctx); err != nil {
				return err
			}
		}
		r.mutex.Lock()
		r.converted[j.example] = true
		if problem != nil {
			j.example.Problems[language] = oneLine(problem.Error())
		} else {
			j.example.Code[language] = docs.Text(strings.TrimSpace(code))
		}
		r.mutex.Unlock()
	}
	return nil
}

// givenUp is what generators write in place of what they cannot say.
var givenUp = regexp.MustCompile(`TODO|(?i:not_?implemented)|PANIC|%!\w?\(|<nil>`)

func check(code, source string) error {
	for _, mark := range givenUp.FindAllString(code, -1) {
		if !strings.Contains(source, mark) {
			return fmt.Errorf("the generator wrote %q in place of some code", mark)
		}
	}
	if docs.Inert(code) != code || strings.Contains(code, "```") || strings.Contains(code, "PulumiCodeChooser") {
		return errors.New("a string in it has what Pulumi's docs would take for markup")
	}
	return nil
}

func oneLine(message string) string {
	const longest = 300
	return fmt.Sprintf("%.*s", longest, strings.Join(strings.Fields(docs.Inert(message)), " "))
}
