package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"example.com/simrun/report/internal/words"
)

// Format is a way of writing results. Its value is its file extension.
type Format string

// The formats.
const (
	Text      Format = ".txt"   // for a terminal
	JUnit     Format = ".xml"   // for CI systems
	SVG       Format = ".svg"   // a picture
	PNG       Format = ".png"   // a picture
	PDF       Format = ".pdf"   // a picture
	HTML      Format = ".html"  // an interactive page that needs no other file
	JSONLines Format = ".jsonl" // one event a line
	Perfetto  Format = ".json"  // the Trace Event format, for ui.perfetto.dev
)

func pictureFormats() []Format { return []Format{SVG, PNG, PDF, HTML} }
func traceFormats() []Format   { return []Format{JSONLines, Perfetto} }

// CheckReportPath says, before any work is done, why a picture or a page could
// not be saved at path: its extension is not .svg, .png, .pdf or .html, its
// folder is missing, or it is not a plain file.
func CheckReportPath(path string) error {
	_, err := checkPath(path, pictureFormats())
	return err
}

// CheckTracePath is like [CheckReportPath], for .jsonl and .json.
func CheckTracePath(path string) error {
	_, err := checkPath(path, traceFormats())
	return err
}

func checkPath(path string, allowed []Format) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if !slices.Contains(allowed, format) {
		return "", fmt.Errorf("cannot write %q: the name must end in %s", path, words.List(allowed, "or"))
	}
	folder := filepath.Dir(path)
	switch info, err := os.Stat(folder); {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("cannot write %q: there is no folder %q", path, folder)
	case err != nil:
		return "", fmt.Errorf("cannot write %q: %w", path, err)
	case !info.IsDir():
		return "", fmt.Errorf("cannot write %q: %q is not a folder", path, folder)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("cannot write %q: it exists and is not a plain file", path)
	}
	return format, nil
}

func save(path string, write func(io.Writer, Format) error, allowed []Format) error {
	format, err := checkPath(path, allowed)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err = write(&content, format); err == nil {
		err = maybe.WriteFile(path, content.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write %q: %w", path, err)
	}
	return nil
}
