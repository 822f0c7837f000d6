// Package templates holds the text that tfadapt writes once for each provider. It is for tfadapt's own use.
package templates

import "embed"

// Init holds the files of a new repo, under init/. They are text templates with << and >> for delimiters.
// In a path, NAME stands for the package's name.
//
//go:embed all:init
var Init embed.FS
