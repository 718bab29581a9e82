package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Protect refuses an output that would replace one of the inputs or, if that is a folder,
// a file below it that could be read as one.
func Protect(inputs, outputs []string) error {
	for _, output := range outputs {
		old, err := os.Stat(output)
		if err == nil && slices.ContainsFunc(inputs, func(path string) bool { return holds(path, old) }) {
			return fmt.Errorf("cannot write %q: it is also an input", output)
		}
	}
	return nil
}

func holds(input string, file fs.FileInfo) bool {
	is := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	}
	found := is(input)
	// The separator makes the walk follow a link to a folder. Whoever reads it reports any error.
	_ = filepath.WalkDir(input+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
		found = found || (HasExtension(path) && is(path))
		return nil
	})
	return found
}
