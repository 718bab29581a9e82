// Package console is a command's standard streams: results go to one, and all
// else to the other.
package console

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"example.com/simrun/report"
)

// Console writes to standard output and standard error.
type Console struct{ Out, Err io.Writer }

// Note tells the user something that is not a result.
func (c Console) Note(text string) { c.say("note", text) }

// Warn tells the user that a result may not mean what they think.
func (c Console) Warn(text string) { c.say("warning", text) }

func (c Console) say(label, text string) {
	fmt.Fprintf(c.Err, "%s: %s\n", label, report.Printable(text))
}

// Error prints an error, which may have many lines.
func (c Console) Error(err error) {
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(c.Err, report.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
}

// Colour reports whether results should be coloured.
func (c Console) Colour() bool { return os.Getenv("NO_COLOR") == "" && isScreen(c.Out) }

// JSON prints a result, indented or on one line.
func (c Console) JSON(result any, indent bool) error {
	encoder := json.NewEncoder(c.Out)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(result)
}

// Checked is a writer that remembers its first error, so that its users need not look.
type Checked struct {
	Writer io.Writer
	Err    error
}

func (c *Checked) Write(p []byte) (n int, err error) {
	if c.Err == nil {
		n, c.Err = c.Writer.Write(p)
	}
	return n, c.Err
}

// IsTerminal reports whether a reader is a person's keyboard.
func IsTerminal(r io.Reader) bool {
	file, ok := r.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isScreen reports whether a writer is a terminal that obeys escape sequences.
func isScreen(w io.Writer) bool {
	if checked, ok := w.(*Checked); ok {
		w = checked.Writer
	}
	file, ok := w.(*os.File)
	return ok && IsTerminal(file) && os.Getenv("TERM") != "dumb"
}
