package spec

import (
	"bytes"
	"reflect"

	"go.yaml.in/yaml/v3"
)

// manifestReader reads Kubernetes manifests. One reader serves a whole scenario,
// so that its notes are said once. The zero value is ready to use.
type manifestReader struct {
	// keep keeps each object's Manifest, and yields an Other for a kind with no
	// model. Without it, such kinds are only counted.
	keep bool

	tally manifestTally
	needs nodeNeeds
}

// manifestSet is what one read yields, in the order of the input. Owned
// ReplicaSets and pods have been folded into their owners.
type manifestSet struct {
	nodes   []Node
	objects []Object
	// places says where each node and object was defined.
	places map[Ref]manifestPlace
}

// readPaths reads files, and folders recursively, as one set. Paths are used as
// given, so the caller joins them to the scenario's folder.
func (m *manifestReader) readPaths(paths ...string) (manifestSet, problems) {
	return m.read(func(r *kubeReader) problems { return r.readPaths(paths) })
}

// readBytes reads one file's undecoded content, such as standard input.
func (m *manifestReader) readBytes(name string, data []byte) (manifestSet, problems) {
	return m.read(func(r *kubeReader) problems { return r.readBytes(name, data) })
}

// readNode reads objects that are written in place in file.
func (m *manifestReader) readNode(file *textFile, n *yaml.Node) (manifestSet, problems) {
	return m.read(func(r *kubeReader) problems { return r.readNode(file, n) })
}

// read converts the objects that from finds, folds them, and notes what is left.
func (m *manifestReader) read(from func(*kubeReader) problems) (manifestSet, problems) {
	b := manifestBatch{reader: m, byRef: map[Ref]*manifestRecord{}}
	found := from(&kubeReader{kinds: apiKinds, notes: &m.tally, visit: b.add})
	set := manifestSet{places: map[Ref]manifestPlace{}}
	for _, r := range b.fold() {
		set.places[r.object.Ref()] = r.place
		m.tally.noteModelled(r.label, identity(r.object), r.skipped)
		m.needs.add(r.object)
		node, isNode := r.object.(Node)
		if !isNode {
			set.objects = append(set.objects, r.object)
			continue
		}
		set.nodes = append(set.nodes, node)
		if r.tainted {
			m.tally.assume(assumedTaints)
		}
		if min(node.Capacity.MilliCPU, node.Capacity.Memory) == 0 {
			m.tally.assume(assumedUnlimited)
		}
	}
	return set, found
}

// notes says what every read so far modelled, skipped and assumed.
func (m *manifestReader) notes() []string { return m.tally.sentences() }

// identity tells objects apart in the notes.
func identity(o Object) string {
	ref := o.Ref()
	return string(ref.Kind) + "/" + ref.Namespace + "/" + ref.Name
}

// manifestBatch is one read: the objects of its files, before they are folded.
type manifestBatch struct {
	reader  *manifestReader
	records []*manifestRecord
	byRef   map[Ref]*manifestRecord
}

// add keeps a record of an object, unless it repeats an earlier one.
func (b *manifestBatch) add(o *kubeDocument) {
	var kept Manifest
	if b.reader.keep {
		kept = o.json()
	}
	r := recordOf(o, kept)
	if !o.sound() {
		return
	}
	ref := r.object.Ref()
	switch first := b.byRef[ref]; {
	case !o.modelled && (!b.reader.keep || ref.Name == ""):
		b.reader.tally.skipKind(r.label, identity(r.object))
	case first == nil:
		b.byRef[ref], b.records = r, append(b.records, r)
	case !sameDefinition(first.object, r.object):
		o.flaw("", "%s is defined differently at %s", ref, first.place)
	}
}

// sameDefinition compares what the models see, so that a manifest equals its dump.
func sameDefinition(a, b Object) bool {
	if a.Ref().Kind.modelled() {
		return reflect.DeepEqual(formOf(a), formOf(b))
	}
	return bytes.Equal(a.kept(), b.kept()) // the reader writes equal objects alike
}

// FromManifest turns one object's JSON into an [Object] that keeps it as its
// Manifest. A kind with no model gives an [Other]. Owners are ignored, and so is
// all status but a node's capacity.
func FromManifest(json []byte) (Object, error) {
	var object Object
	err := readStored(json, apiKinds, func(o *kubeDocument) { object = recordOf(o, json).object })
	if err != nil {
		return nil, err
	}
	return object, nil
}

// What the notes may say was assumed.
const (
	assumedSettled   assumption = "Assumed that rollouts under way have finished."
	assumedBare      assumption = "Assumed that nothing replaces a pod whose owner is missing or has no model."
	assumedTaints    assumption = "Assumed that tainted nodes keep their pods but take no new ones."
	assumedUnlimited assumption = "Assumed unlimited CPU or memory for nodes that state none."
	assumedNodes     assumption = "Assumed unlimited CPU and memory for nodes that pods run on but nothing defines."
	assumedLabels    assumption = "Assumed that nodes have the labels that node selectors ask for."
	assumedUnmet     assumption = "Some node selectors exclude each other and match no node: declare the nodes."
)
