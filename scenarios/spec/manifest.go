package spec

import (
	"errors"

	"go.yaml.in/yaml/v3"
)

// manifestReader reads Kubernetes manifests. One reader serves a whole scenario,
// so that its notes are said once. The zero value is ready to use.
type manifestReader struct {
	// keep keeps each object's Manifest, and yields an Other for a kind with no
	// model. Without it, such kinds are only counted.
	keep bool
}

// manifestSet is what one read yields, in the order of the input. Owned
// ReplicaSets and pods have been folded into their owners.
type manifestSet struct {
	nodes   []Node
	objects []Object
	// places says where each node and object was defined.
	places map[Ref]manifestPlace
}

// manifestPlace is where an object starts. Its file shows no secret.
type manifestPlace struct {
	file         *textFile
	line, column int
}

// readPaths reads files, and folders recursively, as one set. Paths are used as
// given, so the caller joins them to the scenario's folder.
func (m *manifestReader) readPaths(paths ...string) (manifestSet, problems) {
	return manifestSet{}, nil
}

// readBytes reads one file's undecoded content, such as standard input.
func (m *manifestReader) readBytes(name string, data []byte) (manifestSet, problems) {
	return manifestSet{}, nil
}

// readNode reads an object, a List or a sequence of objects that is written in
// place in file, and that parseYAML has already held to the limits.
func (m *manifestReader) readNode(file *textFile, n *yaml.Node) (manifestSet, problems) {
	return manifestSet{}, nil
}

// completeNodes returns the nodes for a scenario whose manifests yielded objects.
// To declared, the nodes of the scenario and its manifests, it adds those that a
// dump's pods run on but nothing defines. Call it before making default nodes.
func (m *manifestReader) completeNodes(declared []Node) []Node { return declared }

// labelNodes gives nodes that were made up, because nothing defines them, the
// labels that the manifests' node selectors ask for. Call it on default nodes.
func (m *manifestReader) labelNodes(nodes []Node) {}

// notes says what every read so far modelled, skipped and assumed.
func (m *manifestReader) notes() []string { return nil }

// looksLikeManifests reports whether undecoded data holds Kubernetes manifests
// rather than a scenario. It does not parse the file, which may be very large.
func looksLikeManifests(data []byte) bool { return false }

// FromManifest turns one object's JSON into an [Object] that keeps it as its
// Manifest. A kind with no model gives an [Other]. Owners are ignored, and so is
// all status but a node's capacity.
func FromManifest(json []byte) (Object, error) {
	return nil, errors.New("manifests cannot be read yet")
}
