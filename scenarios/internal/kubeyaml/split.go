package kubeyaml

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// Parsed YAML takes some twenty times the memory of its text. So a file is cut into
// documents, and a long List into items, and only one is parsed at a time.
const (
	longListBytes  = 64 << 10
	maxObjectBytes = 32 << 20 // the API server takes 3 MiB
)

// manifestPiece is a part of a file, with the lines and columns that come before it.
type manifestPiece struct {
	text         []byte
	line, column int
}

// skip drops the first n bytes.
func (p manifestPiece) skip(n int) manifestPiece {
	passed := p.text[:n]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		p.line, p.column, passed = p.line+bytes.Count(passed, []byte("\n")), 0, passed[last+1:]
	}
	return manifestPiece{p.text[n:], p.line, p.column + utf8.RuneCount(passed)}
}

// cut splits the piece after n bytes.
func (p manifestPiece) cut(n int) (head, rest manifestPiece) {
	return manifestPiece{p.text[:n], p.line, p.column}, p.skip(n)
}

// relocate turns positions in the piece into positions in the file.
func (p manifestPiece) relocate(n *yaml.Node) {
	if n.Line == 1 {
		n.Column += p.column
	}
	n.Line += p.line
	for _, child := range n.Content {
		p.relocate(child)
	}
}

func (f *manifestFile) readYAML() {
	rest, size := manifestPiece{text: f.source.Text}, 0
	for line := range bytes.Lines(f.source.Text) {
		if startsWithMark(line, "---") {
			var document manifestPiece
			document, rest = rest.cut(size)
			f.readDocument(document)
			size = 0
		} else if bytes.HasPrefix(line, []byte("%YAML ")) {
			f.readDocument(manifestPiece{rest.text[:size], rest.line, 0})
			rest, size = rest.skip(size+len(line)), 0
			continue
		}
		size += len(line)
	}
	f.readDocument(rest)
}

// startsWithMark reports whether a line starts with a mark and then white space.
func startsWithMark(line []byte, mark string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(mark))
	return ok && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\n')
}

func (f *manifestFile) readDocument(document manifestPiece) {
	if len(document.text) > longListBytes {
		frame, items := cutListItems(document)
		var root yaml.Node
		if len(items) > 0 && yaml.Unmarshal(frame, &root) == nil && len(root.Content) == 1 {
			document.relocate(&root)
			t, within := typeOfManifest(root.Content[0]), f.withinLimits(&root)
			if within && t.isList() {
				f.readValue(root.Content[0], Type{})
				f.readItems(items, t.itemType())
				return
			}
		}
	}
	f.readPiece(document, Type{})
}

// cutListItems takes the entries out of a top-level "items:" in block style. The
// frame is the rest, with blank lines in their place.
func cutListItems(document manifestPiece) (frame []byte, items []manifestPiece) {
	const key = "\nitems:\n"
	start := bytes.Index(document.text, []byte(key)) + len(key)
	if bytes.HasPrefix(document.text, []byte(key[1:])) {
		start = len(key) - 1
	} else if start < len(key) {
		return nil, nil
	}
	head, rest := document.cut(start)
	indent, size := -1, 0
	for line := range bytes.Lines(rest.text) {
		content := bytes.TrimLeft(line, " ")
		depth := len(line) - len(content)
		if startsWithMark(content, "") || content[0] == '#' || indent >= 0 && depth > indent {
			size += len(line)
			continue
		}
		if !startsWithMark(content, "-") || depth < indent {
			break
		}
		if indent >= 0 {
			var item manifestPiece
			item, rest = rest.cut(size)
			items, size = append(items, item), 0
		}
		indent, size = depth, size+len(line)
	}
	if indent < 0 {
		return nil, nil
	}
	last, tail := rest.cut(size)
	if len(head.text)+len(tail.text) > longListBytes {
		return nil, nil
	}
	gap := bytes.Repeat([]byte("\n"), tail.line-head.skip(start).line)
	return slices.Concat(head.text, gap, tail.text), append(items, last)
}

// readItems parses a List's items as the documents of one stream, so that an alias
// still finds an anchor in an earlier item.
func (f *manifestFile) readItems(items []manifestPiece, implied Type) {
	var parts []io.Reader
	for _, item := range items {
		if len(item.text) > maxObjectBytes {
			break
		}
		parts = append(parts, strings.NewReader("---\n"), bytes.NewReader(item.text))
	}
	stream := yaml.NewDecoder(io.MultiReader(parts...))
	for i := range items {
		var root yaml.Node
		err := stream.Decode(&root)
		if err != nil {
			for _, item := range items[i:] {
				f.readPiece(item, implied) // finds the fault, and any later one
			}
			return
		}
		manifestPiece{line: items[0].line - i - 1}.relocate(&root)
		within := f.withinLimits(&root)
		if !within {
			return
		}
		f.readValue(root.Content[0], implied)
	}
}

func (f *manifestFile) readPiece(p manifestPiece, implied Type) {
	if len(p.text) > maxObjectBytes {
		f.failAt(p.line+1, p.column+1, "larger than the limit of %d MiB for one object; "+
			"a List may be longer if it is laid out as by kubectl get -o yaml or -o json", maxObjectBytes>>20)
		return
	}
	stream := yaml.NewDecoder(bytes.NewReader(yamlfile.JoinSurrogates(p.text)))
	for len(f.guard.Found) == 0 {
		var root yaml.Node
		err := stream.Decode(&root)
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			f.failSyntax(p, err)
			return
		}
		p.relocate(&root)
		within := f.withinLimits(&root)
		if within {
			f.readValue(root.Content[0], implied)
		}
	}
}

// withinLimits holds the whole file to one budget of aliases, and says so once.
func (f *manifestFile) withinLimits(document *yaml.Node) bool {
	if len(f.guard.Found) > 0 {
		return false
	}
	ok := f.guard.Walk(document.Content[0], 1, nil)
	f.found = append(f.found, f.guard.Found...)
	return ok
}
