package kubeyaml

import (
	"bytes"
	"regexp"

	"example.com/simrun/scenarios/internal/yamlfile"
)

var (
	jsonStart     = regexp.MustCompile(`^\s*(\[\s*)?\{\s*("|//|/\*)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)
	codeFence     = regexp.MustCompile("(?m)^```")
	noBreakColon  = regexp.MustCompile(`(?m)^[ -]*[\w./-]+:\x{a0}`)
)

// failSyntax reports why a piece does not parse.
func (f *manifestFile) failSyntax(p manifestPiece, err error) {
	explained := f.failWithCause(p)
	if explained {
		return
	}
	if anchor := unknownAnchor.FindStringSubmatch(err.Error()); anchor != nil {
		// The parser's message repeats the name, which may be a password.
		f.failWithin(p, max(bytes.Index(p.text, []byte("*"+anchor[1])), 0), "unknown anchor: quote a value that starts with *")
		return
	}
	f.failInPiece(p, (&yamlfile.File{Text: p.text, Private: true}).SyntaxProblem(err))
}

// failInPiece reports a problem that was placed as if the piece were the whole file.
func (f *manifestFile) failInPiece(p manifestPiece, found yamlfile.Problem) {
	if found.Line == 1 {
		found.Column += p.column
	}
	f.failAt(p.line+found.Line, found.Column, "%s", found.Message)
}

// failWithCause reports a common reason for a piece not to parse, if it finds one.
func (f *manifestFile) failWithCause(p manifestPiece) bool {
	if fault, found := (&yamlfile.File{Text: p.text}).Unreadable(); found {
		f.failInPiece(p, fault)
		return true
	}
	offset, message := findTemplate(p.text), Unrendered
	switch {
	case offset >= 0:
	case jsonStart.Match(p.text):
		offset, message = jsonProblem(p.text)
	case codeFence.Match(p.text):
		offset, message = codeFence.FindIndex(p.text)[0], "remove this Markdown code fence"
	case noBreakColon.Match(p.text):
		offset, message = noBreakColon.FindIndex(p.text)[1]-len("\u00a0"), "a no-break space follows this colon: type a plain space"
	}
	if offset >= 0 {
		f.failWithin(p, offset, message)
	}
	return offset >= 0
}

func (f *manifestFile) failWithin(p manifestPiece, offset int, message string) {
	at := p.skip(offset)
	f.failAt(at.line+1, at.column+1, "%s", message)
}
