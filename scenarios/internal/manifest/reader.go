package manifest

import (
	"bytes"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Reader reads Kubernetes manifests. One reader serves a whole scenario,
// so that its notes are said once. The zero value is ready to use.
type Reader struct {
	// Keep keeps each object's Manifest, and yields an Other for a kind with no
	// model. Without it, such kinds are only counted.
	Keep bool
	// Real, with Keep, reads for the real engine: see spec.ForRealEngine.
	Real bool
	// Pardon skips, with a note, the faulty objects and fields that the format's first release did not read.
	Pardon bool

	tally          kubeyaml.Notes
	needs          nodeNeeds
	redactor       redactor
	mainContainers map[spec.Ref]string
}

// Set is what one read yields, in the order of the input. Owned
// ReplicaSets and pods have been folded into their owners.
type Set struct {
	Nodes   []spec.Node
	Objects []spec.Object
	// Places says where each node and object was defined.
	Places map[spec.Ref]kubeyaml.Place
	// Given says what the manifest of each gives. It lacks those that give none of that.
	Given map[spec.Ref]Given
}

// ReadPaths reads files, and folders recursively, as one set. Paths are used as
// given, so the caller joins them to the scenario's folder.
func (m *Reader) ReadPaths(paths ...string) (Set, yamlfile.Problems) {
	return m.read(func(r *kubeyaml.Reader) yamlfile.Problems { return r.ReadPaths(paths) })
}

// ReadBytes reads one file's undecoded content, such as standard input.
func (m *Reader) ReadBytes(name string, data []byte) (Set, yamlfile.Problems) {
	return m.read(func(r *kubeyaml.Reader) yamlfile.Problems { return r.ReadBytes(name, data) })
}

// ReadNode reads objects that are written in place in file.
func (m *Reader) ReadNode(file *yamlfile.File, n *yaml.Node) (Set, yamlfile.Problems) {
	return m.read(func(r *kubeyaml.Reader) yamlfile.Problems { return r.ReadNode(file, n) })
}

// read converts the objects that from finds, folds them, and notes what is left.
func (m *Reader) read(from func(*kubeyaml.Reader) yamlfile.Problems) (Set, yamlfile.Problems) {
	b := manifestBatch{reader: m, byRef: map[spec.Ref]*manifestRecord{}}
	read := &kubeyaml.Reader{Kinds: versionsByName, Notes: &m.tally, Visit: b.add}
	if m.Pardon {
		read.FirstKinds = firstKinds
	}
	found := from(read)
	set := Set{Places: map[spec.Ref]kubeyaml.Place{}, Given: map[spec.Ref]Given{}}
	for _, r := range b.fold() {
		set.Places[r.object.Ref()] = r.place
		if r.given != 0 {
			set.Given[r.object.Ref()] = r.given
		}
		node, isNode := r.object.(spec.Node)
		if m.Real && !isNode {
			r.object, r.skipped, r.needsReal = standalone(r.object), nil, nil
		}
		for _, what := range r.needsReal {
			m.tally.NeedReal(what, identity(r.object))
		}
		m.tally.NoteModelled(r.label, identity(r.object), r.skipped)
		if r.begun {
			m.tally.Assume(assumedAfresh)
		}
		m.nameMain(r)
		m.needs.add(r.object)
		m.needs.addSelector(r.nodeSelector)
		if !isNode {
			set.Objects = append(set.Objects, r.object)
			continue
		}
		if r.unwell {
			node.Unschedulable = true
			m.tally.Assume(assumedUnwell)
		}
		set.Nodes = append(set.Nodes, node)
		if min(node.Capacity.MilliCPU, node.Capacity.Memory) == 0 {
			m.tally.Assume(assumedUnlimited)
		}
	}
	return set, found
}

// Notes says what every read so far modelled, skipped and assumed.
func (m *Reader) Notes() []string { return m.tally.Sentences(m.Real) }

// NoteInFull makes [Reader.Notes] list everything, and name the objects that each skip is about.
func (m *Reader) NoteInFull() { m.tally.Full = true }

func (m *Reader) nameMain(r *manifestRecord) {
	if r.mainContainer == "" {
		return
	}
	if m.mainContainers == nil {
		m.mainContainers = map[spec.Ref]string{}
	}
	m.mainContainers[r.object.Ref()] = r.mainContainer
}

// MainContainers names the main container of each workload that has been read.
func (m *Reader) MainContainers() map[spec.Ref]string { return m.mainContainers }

// Files lists the files that every read so far took in.
func (m *Reader) Files() []string { return m.tally.Files() }

// identity tells objects apart in the notes.
func identity(o spec.Object) string { return o.Ref().String() }

// manifestBatch is one read: the objects of its files, before they are folded.
type manifestBatch struct {
	reader  *Reader
	records []*manifestRecord
	byRef   map[spec.Ref]*manifestRecord
}

// add keeps a record of an object, unless it repeats an earlier one.
func (b *manifestBatch) add(o *kubeyaml.Object) {
	var kept spec.Manifest
	if b.reader.Keep {
		kept = o.JSON()
	}
	given := kept
	if b.reader.Real {
		kept = edited(given, b.reader.asAuthored)
	}
	r := recordOf(o, kept)
	if !o.Sound() {
		return
	}
	ref := r.object.Ref()
	if !o.Modelled && (b.reader.Real || b.reader.Keep && slices.Contains(controllersOwn, ref.Kind)) {
		r.survey(given)
	}
	if !o.Modelled {
		b.reader.noteUnmodelled(o, ref)
	}
	switch first := b.byRef[ref]; {
	case !o.Modelled && (!b.reader.Keep || ref.Name == "" || b.reader.Real && !isServed(ref.Kind)):
		b.reader.tally.SkipKind(r.label, identity(r.object))
	case first == nil:
		b.byRef[ref], b.records = r, append(b.records, r)
	case !sameDefinition(first.object, r.object):
		o.Flaw("", "%s is defined differently at %s", ref, first.place)
	}
}

// sameDefinition compares what the models see, so that a manifest equals its dump.
func sameDefinition(a, b spec.Object) bool {
	if _, other := a.(spec.Other); other {
		return bytes.Equal(spec.ManifestOf(a), spec.ManifestOf(b)) // equal objects are written alike
	}
	return reflect.DeepEqual(spec.WithManifest(a, nil), spec.WithManifest(b, nil))
}

// FromManifest turns one object's JSON into an [Object] that keeps it as its
// Manifest. A kind with no model gives an [Other]. Owners are ignored, and so is
// all status but a node's capacity.
func FromManifest(json []byte) (spec.Object, error) {
	var object spec.Object
	err := kubeyaml.ReadStored(json, versionsByName, func(o *kubeyaml.Object) { object = recordOf(o, json).object })
	if err != nil {
		return nil, err
	}
	return object, nil
}

// What the notes may say was assumed.
const (
	assumedSettled   kubeyaml.Assumption = "Assumed that rollouts under way have finished."
	assumedAfresh    kubeyaml.Assumption = "Assumed that Jobs under way start afresh."
	assumedBare      kubeyaml.Assumption = "Assumed that nothing replaces a pod whose owner is missing or has no model."
	assumedUnwell    kubeyaml.Assumption = "Assumed that nodes that are not ready or under pressure keep their pods but take no new ones."
	assumedUnlimited kubeyaml.Assumption = "Assumed unlimited CPU or memory for nodes that state none."
	assumedNodes     kubeyaml.Assumption = "Assumed unlimited CPU and memory for nodes that pods run on but nothing defines."
	assumedLabels    kubeyaml.Assumption = "Assumed that nodes have the labels that the pods' selectors and affinities ask for."
	assumedUnmet     kubeyaml.Assumption = "Some node selectors exclude each other and match no node: declare the nodes."
)
