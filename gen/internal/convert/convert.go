// Package convert turns an example in HCL into PCL, Pulumi's intermediate language, under a package's names and shapes.
// It evaluates what is constant, and refuses what it cannot say exactly.
package convert

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfadapt/tfadapt/gen/internal/model"
)

// The limits of one example.
const (
	maxSize      = 64 << 10
	maxSteps     = 50_000
	maxInstances = 20
)

// Scope is what examples may use.
type Scope struct {
	own *model.Package
	// entries are by qualified Terraform name, and packages by the provider's.
	entries  map[string]*model.Entry
	packages map[string]*model.Package
	owners   map[*model.Entry]*model.Package
}

// NewScope returns the scope of a package's examples, which may also use the resources of others.
func NewScope(own *model.Package, others []*model.Package) *Scope {
	s := &Scope{own: own, entries: map[string]*model.Entry{}, packages: map[string]*model.Package{}, owners: map[*model.Entry]*model.Package{}}
	for _, p := range append(slices.Clone(others), own) {
		s.packages[p.Provider] = p
		s.owners[p.Config] = p
		for _, e := range p.Entries {
			s.owners[e] = p
			s.entries[e.Qualified()] = e
			if e.Kind == model.Function {
				s.entries["provider::"+p.Provider+"::"+e.Name] = e
			}
		}
	}
	return s
}

// Program is an example in PCL.
type Program struct {
	PCL string
	// Entries are those that it uses, of any package.
	Entries []*model.Entry
	// Uses and Omitted are as in the snapshot.
	Uses    map[string]string
	Omitted []string

	language string
	// mends has, by a piece of generated code, what takes its place.
	mends map[string]string
}

// ellipsis stands for what an example leaves out.
var ellipsis = regexp.MustCompile(`(?m)^[ \t]*(\.\.\.|…)[ \t]*$`)

// Convert returns the program from which the code of one language is generated. A language is one of snapshot.Languages.
func (s *Scope) Convert(source, language string) (*Program, error) {
	if len(source) > maxSize {
		return nil, fmt.Errorf("it is longer than %d KiB", maxSize>>10)
	}
	if strings.Contains(source, mark) {
		return nil, fmt.Errorf("it holds the word %s, which the conversion uses", mark)
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(ellipsis.ReplaceAllString(source, "")+"\n"), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, fmt.Errorf("line %d is not valid HCL: %s", diagnostics[0].Subject.Start.Line, strings.ToLower(diagnostics[0].Summary))
	}
	body := file.Body.(*hclsyntax.Body)
	if len(body.Attributes) > 0 {
		return nil, errors.New("it is a fragment, with arguments outside any block")
	}
	// YAML and the printer for Go have no loops or conditionals, and Pulumi's generator for Java gets them wrong.
	if language == "typescript" || language == "python" || language == "csharp" {
		if program, err := s.attempt(body, language, false); err == nil {
			return program, nil
		}
	}
	return s.attempt(body, language, true)
}

// errPinned says that a variable's value was needed, so that the conversion must start again with its default in its place.
var errPinned = errors.New("a variable was pinned")

func (s *Scope) attempt(body *hclsyntax.Body, language string, unroll bool) (*Program, error) {
	pinned := map[string]bool{}
	for {
		c := &converter{
			Scope: s, language: language, unroll: unroll, pinned: pinned,
			declared: map[string]*declaration{}, settings: map[string]*setting{}, taken: map[string]bool{}, resources: map[string]bool{},
			uses: map[*model.Entry]map[string]bool{}, omitted: map[string]bool{}, mends: map[string]string{},
		}
		if err := c.convert(body); err == nil {
			return c.program(), nil
		} else if !errors.Is(err, errPinned) {
			return nil, err
		}
	}
}

// converter is one attempt at an example.
type converter struct {
	*Scope
	language string
	// unroll writes out each instance of a loop, and decides each conditional.
	unroll bool
	// pinned has the variables that stand for their defaults.
	pinned map[string]bool

	// declared and settings are by address.
	declared  map[string]*declaration
	settings  map[string]*setting
	taken     map[string]bool
	uses      map[*model.Entry]map[string]bool
	omitted   map[string]bool
	mends     map[string]string
	resources map[string]bool
	steps     int

	// The parts of the program, each in the order of its dependencies.
	config, statements []string
}

// A declaration is a block or a local value. It is evaluated once, when first needed.
type declaration struct {
	block   *hclsyntax.Block
	local   hclsyntax.Expression
	value   node
	started bool
}

func (c *converter) convert(body *hclsyntax.Body) error {
	var objects []string
	var outputs []*hclsyntax.Block
	for _, block := range body.Blocks {
		address, err := c.declare(block)
		switch {
		case err != nil:
			return err
		case block.Type == "output":
			outputs = append(outputs, block)
		case address != "":
			objects = append(objects, address)
		}
	}
	for _, address := range objects {
		if _, err := c.resolve(address); err != nil {
			return err
		}
	}
	for _, block := range outputs {
		if err := c.export(block); err != nil {
			return err
		}
	}
	for e := range c.uses {
		if c.owners[e] == c.own {
			return nil
		}
	}
	return errors.New("it uses nothing of this package")
}

var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "provider": 1, "module": 1, "variable": 1, "output": 1,
	"locals": 0, "terraform": 0,
}

// declare returns the address of a block that is converted even if nothing refers to it.
func (c *converter) declare(block *hclsyntax.Block) (address string, err error) {
	count, known := labelCounts[block.Type]
	if !known {
		return "", fmt.Errorf("Pulumi has nothing like a top-level %s block", block.Type) //nolint:staticcheck // A name.
	}
	if len(block.Labels) != count {
		return "", fmt.Errorf("the %s block on line %d needs %d labels", block.Type, block.TypeRange.Start.Line, count)
	}
	address = block.Type + "." + strings.Join(block.Labels, ".")
	switch block.Type {
	case "terraform", "output":
		return "", nil
	case "locals":
		for name, attribute := range block.Body.Attributes {
			c.declared["local."+name] = &declaration{local: attribute.Expr}
		}
		return "", nil
	case "variable":
		c.declared["var."+block.Labels[0]] = &declaration{block: block}
		return "", nil
	case "provider":
		alias, err := c.constantString(block.Body.Attributes["alias"])
		if err != nil {
			return "", err
		}
		address = strings.TrimSuffix(address+"."+alias, ".")
	}
	if c.declared[address] != nil {
		return "", fmt.Errorf("it declares %s twice", shown(address))
	}
	c.declared[address] = &declaration{block: block}
	return address, nil
}

// shown returns an address as Terraform spells it.
func shown(address string) string { return strings.TrimPrefix(address, "resource.") }

// resolve returns the value at an address. What the example does not declare comes from configuration.
func (c *converter) resolve(address string) (_ node, err error) {
	d := c.declared[address]
	switch {
	case d == nil:
		return c.settingAt(address), nil
	case d.value != nil:
		return d.value, nil
	case d.started:
		return nil, fmt.Errorf("%s refers to itself", shown(address))
	}
	d.started = true
	switch {
	case d.local != nil:
		d.value, err = c.local(address, d.local)
	case d.block.Type == "variable":
		d.value, err = c.variable(address, d.block)
	case d.block.Type == "provider":
		d.value, err = c.provider(d.block)
	default:
		d.value, err = c.declaredObject(address, d.block)
	}
	return d.value, err
}

// use notes that the program names a property of an entry, or with no path the entry itself.
func (c *converter) use(e *model.Entry, path string) {
	if c.uses[e] == nil {
		c.uses[e] = map[string]bool{}
	}
	c.uses[e][path] = true
}

// step bounds the work, which a few locals that refer to each other could make vast.
func (c *converter) step() error {
	c.steps++
	if c.steps > maxSteps {
		return errors.New("it takes too long to evaluate")
	}
	return nil
}

// refuseIn returns an error if the language is one of those for which Pulumi generates wrong code from a construct.
func (c *converter) refuseIn(construct string, languages ...string) error {
	if slices.Contains(languages, c.language) {
		return fmt.Errorf("Pulumi cannot generate %s in this language", construct) //nolint:staticcheck // A name.
	}
	return nil
}

func (c *converter) program() *Program {
	p := &Program{
		PCL:  strings.Join(slices.Concat(c.config, c.statements), "\n") + "\n",
		Uses: map[string]string{}, Omitted: slices.Sorted(maps.Keys(c.omitted)),
		language: c.language, mends: c.mends,
	}
	for e, paths := range c.uses {
		p.Entries = append(p.Entries, e)
		if c.owners[e] == c.own {
			p.Uses[e.Qualified()] = strings.TrimSpace(strings.Join(slices.Sorted(maps.Keys(paths)), " "))
		}
	}
	slices.SortFunc(p.Entries, func(a, b *model.Entry) int { return strings.Compare(string(a.Token), string(b.Token)) })
	return p
}
