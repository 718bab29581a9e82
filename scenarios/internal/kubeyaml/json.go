package kubeyaml

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// plainSlashes undoes an escape that the YAML parser lacks.
var plainSlashes = strings.NewReplacer(`\\`, `\\`, `\/`, `/`)

// readJSON reads a file that is a run of JSON values, and reports whether it is one.
func (f *manifestFile) readJSON() bool {
	text := f.source.Text
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return false
	}
	spans, err := cutJSON(text)
	if err != nil {
		// A small file is worth trying as YAML, which allows trailing commas.
		return len(text) > maxObjectBytes && f.failWithCause(manifestPiece{text: text})
	}
	rest, at := manifestPiece{text: text}, 0
	for _, span := range spans {
		var piece manifestPiece
		piece, rest = rest.skip(span.start - at).cut(span.end - span.start)
		at = span.end
		if bytes.Contains(piece.text, []byte(`\/`)) {
			piece.text = []byte(plainSlashes.Replace(string(piece.text)))
		}
		f.readPiece(piece, span.implied)
	}
	return true
}

// jsonProblem says where and why a piece is not JSON. The parser's own message would
// repeat a part of it.
func jsonProblem(text []byte) (offset int, message string) {
	text = bytes.TrimRight(text, " \t\n")
	stream := json.NewDecoder(bytes.NewReader(text))
	for {
		start := int(stream.InputOffset())
		err := stream.Decode(new(struct{}))
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			// Only Unmarshal counts its offset from the start of the value.
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text[start:], new(struct{}))); ok {
				start += max(int(syntax.Offset)-1, 0)
			}
			return start, "not valid JSON: look for a comment, or a stray or missing comma or quote"
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return len(text), "the JSON ends too soon: was the file cut short?"
		}
		if errors.Is(err, io.EOF) {
			return -1, ""
		}
	}
}

// jsonSpan is where one object lies in a JSON file.
type jsonSpan struct {
	start, end int
	implied    Type
}

// jsonCutter finds the objects in a run of JSON objects, Lists and arrays.
type jsonCutter struct {
	*json.Decoder
	scratch json.RawMessage
	spans   []jsonSpan
}

func cutJSON(text []byte) ([]jsonSpan, error) {
	c := jsonCutter{Decoder: json.NewDecoder(bytes.NewReader(text))}
	for {
		token, err := c.Token()
		switch {
		case errors.Is(err, io.EOF):
			return c.spans, nil
		case token == json.Delim('['):
			err = c.array()
		case token == json.Delim('{'):
			err = c.object(text)
		case err == nil:
			err = errors.New("neither an object nor an array")
		}
		if err != nil {
			return nil, err
		}
	}
}

// array adds the elements of the array that has just been opened.
func (c *jsonCutter) array() error {
	for c.More() {
		err := c.Decode(&c.scratch)
		if err != nil {
			return err
		}
		end := int(c.InputOffset())
		c.spans = append(c.spans, jsonSpan{start: end - len(c.scratch), end: end})
	}
	_, err := c.Token()
	return err
}

// object adds the object that has just been opened or, if it is a List, its items.
func (c *jsonCutter) object(text []byte) error {
	start, first := int(c.InputOffset())-1, len(c.spans)
	var t Type
	for c.More() {
		key, err := c.Token()
		switch {
		case err != nil:
		case key == "apiVersion":
			err = c.Decode(&t.APIVersion)
		case key == "kind":
			err = c.Decode(&t.Kind)
		case key == "items" && bytes.HasPrefix(bytes.TrimLeft(text[c.InputOffset():], ": \t\n"), []byte("[")):
			_, err = c.Token()
			if err == nil {
				err = c.array()
			}
		default:
			err = c.Decode(&c.scratch)
		}
		if err != nil {
			return err
		}
	}
	_, err := c.Token()
	if !t.isList() || len(c.spans) == first {
		c.spans = append(c.spans[:first], jsonSpan{start: start, end: int(c.InputOffset())})
		return err
	}
	for i := range c.spans[first:] {
		c.spans[first+i].implied = t.itemType()
	}
	return err
}
