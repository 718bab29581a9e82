// Package internal fingerprints the code that simrun and simrun-real both hold.
package internal

import (
	"embed"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"
	"sync"
)

//go:embed */*.go */*/*.go */*/*/*.go
var source embed.FS

// Fingerprint differs between programs that were built from different states of this
// folder, however they were built. A version does not: it stays the same between releases.
var Fingerprint = sync.OnceValue(func() string {
	sum := uint32(0)
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isSource(path) {
			return err
		}
		text, err := source.ReadFile(path)
		sum = crc32.Update(sum, crc32.IEEETable, text)
		return err
	})
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("%08x", sum)
})

func isSource(path string) bool {
	return strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !strings.Contains(path, "/testdata/")
}
