// Package scenarios is the catalog of bundled scenarios.
package scenarios

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

const extension = ".yaml"

//go:embed *.yaml
var files embed.FS

// Names lists the bundled scenarios in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(files, "*"+extension) // only a malformed pattern fails
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, extension)
	}
	slices.Sort(names)
	return names
}

// Read returns the file of the scenario with that name, if there is one.
func Read(name string) ([]byte, bool) {
	data, err := files.ReadFile(name + extension)
	return data, err == nil
}
