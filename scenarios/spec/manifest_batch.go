package spec

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// manifestBatch is one read: the objects of its files, before they are folded.
type manifestBatch struct {
	reader  *manifestReader
	records []*manifestRecord
	byRef   map[Ref]*manifestRecord
	objects int // met so far, whether or not they were sound or modelled
	found   problems
}

// manifestFile is one file of a batch, while it is being read.
type manifestFile struct {
	batch *manifestBatch
	// source may hold secrets, so problems refer to shown. That has no text until
	// close gives it the masked lines that they need.
	source, shown *textFile
	// revealed holds the keys and values that are known to be no secret.
	revealed map[lineWord]bool
	// inFolder says that the user did not name this file, so it need not be a manifest.
	inFolder bool
	guard    expansion

	// templated says that a template was reported; one such error a file is enough.
	templated bool

	objects, strays int // documents that are, and are not, Kubernetes objects
	found           problems
}

func (m *manifestReader) newBatch() *manifestBatch {
	return &manifestBatch{reader: m, byRef: map[Ref]*manifestRecord{}}
}

func (b *manifestBatch) newFile(source *textFile, inFolder bool) *manifestFile {
	shown := &textFile{name: source.name}
	return &manifestFile{
		batch: b, source: source, shown: shown, inFolder: inFolder,
		revealed: map[lineWord]bool{}, guard: expansion{file: shown},
	}
}

func (b *manifestBatch) failFile(name, format string, args ...any) {
	b.found = append(b.found, (&textFile{name: name}).problemAt(0, 0, format, args...))
}

func (b *manifestBatch) readData(name string, data []byte, inFolder bool) {
	if len(data) > maxManifestBytes {
		b.failTooLarge(name)
		return
	}
	source, found := decodeText(name, data)
	if inFolder && !bytes.Contains(source.text, []byte("apiVersion")) && !bytes.Contains(source.text, []byte("kind")) {
		b.reader.tally.skipFile(name) // so it need not even parse
		return
	}
	source.private = true
	f := b.newFile(source, inFolder)
	for _, p := range found {
		f.failAt(p.line, p.column, "%s", p.message)
	}
	if len(found) == 0 && !f.readJSON() {
		f.readYAML()
	}
	switch {
	case len(f.found) > 0:
	case f.objects == 0 && inFolder:
		b.reader.tally.skipFile(name)
	case f.objects == 0:
		f.failAt(0, 0, "no Kubernetes objects here: each needs an apiVersion and a kind")
	default:
		b.reader.tally.strays += f.strays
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
		f.readObject(n, t)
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

func (f *manifestFile) readObject(n *yaml.Node, t manifestType) {
	c := conversion{manifestType: t}
	c.place = manifestPlace{f.shown, n.Line, n.Column}
	before := len(f.found)
	kind, modelled := c.classify()
	if f.batch.reader.keep && len(c.flaws) == 0 {
		c.manifest = f.toJSON(n, t)
	}
	if modelled {
		c.convert(kind, func(into any) bool {
			c.skipped = f.decode(n, into)
			return len(f.found) == before
		})
	} else if len(c.flaws) == 0 {
		metadata := manifestField(n, "metadata")
		c.object = Other{kind, manifestText(metadata, "namespace"), manifestText(metadata, "name"), c.manifest}
		c.label = t.kind
	}
	for _, flaw := range c.flaws {
		f.failAtPath(n, flaw)
	}
	if len(f.found) == before {
		record := c.manifestRecord
		f.add(&record)
	}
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

// add keeps a record, unless it repeats an earlier one.
func (f *manifestFile) add(r *manifestRecord) {
	b, ref := f.batch, r.object.Ref()
	if _, other := r.object.(Other); other && (!b.reader.keep || ref.Name == "") {
		b.reader.tally.skipKind(r.label, ref)
		return
	}
	if first := b.byRef[ref]; first == nil {
		b.byRef[ref], b.records = r, append(b.records, r)
	} else if !sameDefinition(first.object, r.object) {
		f.failAt(r.place.line, r.place.column, "%s is defined differently at %s", ref, first.place)
	}
}

// sameDefinition compares what the models see, so that a manifest equals its dump.
func sameDefinition(a, b Object) bool {
	modelled := func(object Object) any {
		switch o := object.(type) {
		case Pod:
			o.Manifest = nil
			return o
		case ReplicaSet:
			o.Manifest = nil
			return o
		case Deployment:
			o.Manifest = nil
			return o
		case Service:
			o.Manifest = nil
			return o
		case Other:
			var fields any
			if json.Unmarshal(o.Manifest, &fields) == nil {
				return fields
			}
		}
		return object
	}
	return reflect.DeepEqual(modelled(a), modelled(b))
}

// finish folds the records and adds what is left to the reader's notes.
func (b *manifestBatch) finish() (manifestSet, problems) {
	b.reader.tally.used = true
	set := manifestSet{places: map[Ref]manifestPlace{}}
	for _, r := range b.fold() {
		set.places[r.object.Ref()] = r.place
		b.reader.tally.count(r)
		b.reader.needs.add(r.object)
		if node, ok := r.object.(Node); ok {
			set.nodes = append(set.nodes, node)
		} else {
			set.objects = append(set.objects, r.object)
		}
	}
	return set, b.found
}
