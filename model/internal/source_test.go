package internal

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestTheFingerprintCoversEveryPackage(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.Contains(path, "/") && isSource(path) {
			_, err = fs.Stat(source, path)
		}
		return err
	})
	if err != nil {
		t.Errorf("%v; add a pattern to source", err)
	}
}
