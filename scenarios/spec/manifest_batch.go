package spec

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
)

// kubeReader makes one read. It hands each object to Visit, and gathers the problems.
type kubeReader struct {
	// kinds gives the API versions of each modelled kind, today's first.
	kinds map[string][]string
	notes *manifestTally
	// visit gets each object that has a valid apiVersion and kind, in the order of the input.
	visit func(*kubeDocument)

	objects int // met so far, whether or not they were sound or modelled
	found   problems
}

// readPaths reads files, and folders recursively.
func (b *kubeReader) readPaths(paths []string) problems {
	for _, path := range paths {
		b.readPath(path)
	}
	return b.finish()
}

// readBytes reads one file's undecoded content, such as standard input.
func (b *kubeReader) readBytes(name string, data []byte) problems {
	b.readData(name, data, false)
	return b.finish()
}

// readNode reads an object, a List or a sequence of objects that is written in
// place in file, and that parsing has already held to the limits.
func (b *kubeReader) readNode(file *textFile, n *yaml.Node) problems {
	f := b.newFile(file, false)
	f.readValue(n, manifestType{})
	if f.objects == 0 && len(f.found) == 0 {
		f.fail(n, "expected a Kubernetes object, with apiVersion and kind")
	}
	f.close()
	return b.finish()
}

func (b *kubeReader) finish() problems {
	b.notes.used = true
	return b.found
}

// manifestFile is one file of a read, while it is being read.
type manifestFile struct {
	batch *kubeReader
	// source may hold secrets, so problems refer to shown. That has no text until
	// close gives it the masked lines that they need.
	source, shown *textFile
	// revealed holds the keys and values that are known to be no secret.
	revealed map[lineWord]bool
	// inFolder says that the user did not name this file, so it need not be a manifest.
	inFolder bool
	guard    expansion

	// stored says that an API server has taken the object, so no unknown field is a mistake.
	stored bool

	// templated says that a template was reported; one such error a file is enough.
	templated bool

	objects, strays int // documents that are, and are not, Kubernetes objects
	found           problems
}

func (b *kubeReader) newFile(source *textFile, inFolder bool) *manifestFile {
	shown := &textFile{name: source.name}
	return &manifestFile{
		batch: b, source: source, shown: shown, inFolder: inFolder,
		revealed: map[lineWord]bool{}, guard: expansion{file: shown},
	}
}

func (b *kubeReader) failFile(name, format string, args ...any) {
	b.found = append(b.found, (&textFile{name: name}).problemAt(0, 0, format, args...))
}

func (b *kubeReader) readData(name string, data []byte, inFolder bool) {
	if len(data) > maxManifestBytes {
		b.failTooLarge(name)
		return
	}
	source := decodeText(name, data)
	if inFolder && !bytes.Contains(source.text, []byte("apiVersion")) && !bytes.Contains(source.text, []byte("kind")) {
		b.notes.skipFile(name) // so it need not even parse
		return
	}
	source.private = true
	f := b.newFile(source, inFolder)
	if !f.readJSON() {
		f.readYAML()
	}
	switch {
	case len(f.found) > 0:
	case f.objects == 0 && inFolder:
		b.notes.skipFile(name)
	case f.objects == 0:
		f.failAt(0, 0, "no Kubernetes objects here: each needs an apiVersion and a kind")
	default:
		b.notes.strays += f.strays
	}
	f.close()
}

func (f *manifestFile) failAt(line, column int, format string, args ...any) {
	p := f.shown.problemAt(line, column, format, args...)
	if p.message != unrendered || !f.templated {
		f.found = append(f.found, p)
	}
	f.templated = f.templated || p.message == unrendered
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
func (f *manifestFile) readValue(n *yaml.Node, implied manifestType) {
	n = unalias(n)
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			f.readValue(item, implied)
		}
		return
	}
	if isNull(n) || f.findsTemplate(n) {
		return
	}
	t := typeOfManifest(n)
	if t == (manifestType{}) {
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
	} else if t.kind != "List" {
		for _, flaw := range f.readObject(n, t) {
			f.failAtPath(n, flaw)
		}
	}
}

// isObject tells an object, even a faulty one, from other YAML such as Helm values.
func (f *manifestFile) isObject(n *yaml.Node, t manifestType) bool {
	if strings.HasPrefix(t.apiVersion, "simrun/") {
		return false
	}
	signs := 0
	for _, present := range []bool{
		t.apiVersion != "", t.kind != "", manifestField(n, "metadata") != nil, manifestField(n, "spec") != nil,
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
	} else if n.Kind == yaml.ScalarNode && !isNull(n) {
		at = n
		f.reveal(n)
	}
	f.fail(at, "%s", flaw.message)
}
