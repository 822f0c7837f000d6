package gen

import (
	"github.com/tfadapt/tfadapt/gen/internal/tables"
	"github.com/tfadapt/tfadapt/internal/mapping"
)

// Mapping returns what the generated plugin would reply to GetMapping.
func Mapping(in Input) ([]byte, error) {
	base, err := in.read()
	if err != nil {
		return nil, err
	}
	p, err := build(base, in.Dump)
	if err != nil {
		return nil, err
	}
	return mapping.JSON(tables.Build(p), p.Settings.Version)
}
