package kubeyaml

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// Reader makes one read. It hands each object to Visit, and gathers the problems.
type Reader struct {
	// Kinds gives the API versions of each modelled kind, today's first.
	Kinds map[string][]string
	// FirstKinds, if set, makes the read pardon: see [Object.Pardonable]. It is Kinds as the first release had it.
	FirstKinds map[string][]string
	Notes      *Notes
	// Visit gets each object that has a valid apiVersion and kind, in the order of the input.
	Visit func(*Object)

	objects int // met so far, whether or not they were sound or modelled
	found   yamlfile.Problems
}

// ReadPaths reads files, and folders recursively.
func (b *Reader) ReadPaths(paths []string) yamlfile.Problems {
	for _, path := range paths {
		b.readPath(path)
	}
	return b.finish()
}

// ReadBytes reads one file's undecoded content, such as standard input.
func (b *Reader) ReadBytes(name string, data []byte) yamlfile.Problems {
	b.readData(name, data, false)
	return b.finish()
}

// ReadNode reads an object, a List or a sequence of objects that is written in
// place in file, and that parsing has already held to the limits.
func (b *Reader) ReadNode(file *yamlfile.File, n *yaml.Node) yamlfile.Problems {
	f := b.newFile(file, false)
	f.readValue(n, Type{})
	if f.objects == 0 && len(f.found) == 0 {
		f.fail(n, "expected a Kubernetes object, with apiVersion and kind")
	}
	f.close()
	return b.finish()
}

func (b *Reader) finish() yamlfile.Problems {
	b.Notes.used = true
	return b.found
}

// manifestFile is one file of a read, while it is being read.
type manifestFile struct {
	batch *Reader
	// source may hold secrets, so problems refer to shown. That has no text until
	// close gives it the masked lines that they need.
	source, shown *yamlfile.File
	// revealed holds the keys and values that are known to be no secret.
	revealed map[lineWord]bool
	// inFolder says that the user did not name this file, so it need not be a manifest.
	inFolder bool
	guard    yamlfile.Expansion

	// stored says that an API server has taken the object, so no unknown field is a mistake.
	stored bool

	// templated says that a template was reported; one such error a file is enough.
	templated bool

	objects, strays int // documents that are, and are not, Kubernetes objects
	found           yamlfile.Problems
}

func (b *Reader) newFile(source *yamlfile.File, inFolder bool) *manifestFile {
	shown := &yamlfile.File{Name: source.Name}
	return &manifestFile{
		batch: b, source: source, shown: shown, inFolder: inFolder,
		revealed: map[lineWord]bool{}, guard: yamlfile.Expansion{File: shown},
	}
}

func (b *Reader) failFile(name, format string, args ...any) {
	b.found = append(b.found, (&yamlfile.File{Name: name}).ProblemAt(0, 0, format, args...))
}

func (b *Reader) readData(name string, data []byte, inFolder bool) {
	if len(data) > MaxFileBytes {
		b.failTooLarge(name)
		return
	}
	source := yamlfile.Decode(name, data)
	if inFolder && !bytes.Contains(source.Text, []byte("apiVersion")) && !bytes.Contains(source.Text, []byte("kind")) {
		b.Notes.skipFile(name) // so it need not even parse
		return
	}
	source.Private = true
	f := b.newFile(source, inFolder)
	isJSON := f.readJSON()
	if !isJSON {
		f.readYAML()
	}
	switch {
	case len(f.found) > 0:
	case f.objects == 0 && inFolder:
		b.Notes.skipFile(name)
	case f.objects == 0:
		f.failAt(0, 0, "no Kubernetes objects here: each needs an apiVersion and a kind")
	default:
		b.Notes.strays += f.strays
	}
	f.close()
}

func (f *manifestFile) failAt(line, column int, format string, args ...any) {
	p := f.shown.ProblemAt(line, column, format, args...)
	if p.Message != Unrendered || !f.templated {
		f.found = append(f.found, p)
	}
	f.templated = f.templated || p.Message == Unrendered
}

func (f *manifestFile) fail(n *yaml.Node, format string, args ...any) {
	f.failAt(n.Line, n.Column, format, args...)
}

func (f *manifestFile) close() {
	f.maskLines()
	f.batch.objects += f.objects
	f.batch.found = append(f.batch.found, f.found...)
}

// readValue reads an object, a List or a sequence. The items of a typed list, such
// as a PodList, have the type that it implies.
func (f *manifestFile) readValue(n *yaml.Node, implied Type) {
	n = yamlfile.Unalias(n)
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			f.readValue(item, implied)
		}
		return
	}
	if yamlfile.IsNull(n) || f.findsTemplate(n) {
		return
	}
	t := typeOfManifest(n)
	if t == (Type{}) {
		t = implied
	}
	if !f.isObject(n, t) {
		f.strays++
		return
	}
	f.objects++
	before := len(f.found)
	f.checkKeys(n, true)
	if len(f.found) > before {
		return
	}
	if items := manifestField(n, "items"); t.isList() && items != nil {
		f.readValue(items, t.itemType())
	} else if t.Kind != "List" {
		for _, flaw := range f.readObject(n, t) {
			f.failAtPath(n, flaw)
		}
	}
}

// isObject tells an object, even a faulty one, from other YAML such as Helm values.
func (f *manifestFile) isObject(n *yaml.Node, t Type) bool {
	if strings.HasPrefix(t.APIVersion, "simrun/") {
		return false
	}
	signs := 0
	for _, present := range []bool{
		t.APIVersion != "", t.Kind != "", manifestField(n, "metadata") != nil, manifestField(n, "spec") != nil,
	} {
		if present {
			signs++
		}
	}
	return signs > 1 || signs == 1 && !f.inFolder
}

// failAtPath reports a flaw at its field or, if that is missing, at the nearest parent.
func (f *manifestFile) failAtPath(root *yaml.Node, flaw manifestFlaw) {
	at, n := root, root
	for part := range strings.SplitSeq(flaw.path, ".") {
		key, value := manifestChild(n, part)
		if value == nil {
			f.fail(at, "%s", flaw.message)
			return
		}
		at, n = key, value
		f.reveal(key)
	}
	if key, _ := manifestChild(n, flaw.entry); key != nil {
		at = key
	} else if n.Kind == yaml.ScalarNode && !yamlfile.IsNull(n) {
		at = n
		f.reveal(n)
	}
	f.fail(at, "%s", flaw.message)
}
