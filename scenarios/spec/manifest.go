package spec

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"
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

// manifestPlace is where an object starts. Its file shows no secret.
type manifestPlace struct {
	file         *textFile
	line, column int
}

func (p manifestPlace) String() string { return fmt.Sprintf("%s:%d", p.file.name, p.line) }

// readPaths reads files, and folders recursively, as one set. Paths are used as
// given, so the caller joins them to the scenario's folder.
func (m *manifestReader) readPaths(paths ...string) (manifestSet, problems) {
	b := m.newBatch()
	for _, path := range paths {
		b.readPath(path)
	}
	return b.finish()
}

// readBytes reads one file's undecoded content, such as standard input.
func (m *manifestReader) readBytes(name string, data []byte) (manifestSet, problems) {
	b := m.newBatch()
	b.readData(name, data, false)
	return b.finish()
}

// readNode reads an object, a List or a sequence of objects that is written in
// place in file, and that parseYAML has already held to the limits.
func (m *manifestReader) readNode(file *textFile, n *yaml.Node) (manifestSet, problems) {
	b := m.newBatch()
	f := b.newFile(file, false)
	f.readValue(n, manifestType{})
	if f.objects == 0 && len(f.found) == 0 {
		f.fail(n, "expected a Kubernetes object, with apiVersion and kind")
	}
	f.close()
	return b.finish()
}

var (
	// typeClue is the first key that only a scenario, or any typed object, would have.
	typeClue = regexp.MustCompile(`(?m)^\s*#.*$|\bapiVersion["']?\s*:\s*["']?(\w*)|"(?:steps|manifests|variants)"\s*:`)
	// scenarioClue settles the matter wherever it is, as it starts a line.
	scenarioClue = regexp.MustCompile(`(?mi)^(kind\s*:\s*["']?scenario\b|(steps|manifests|variants|nodes|pods|deployments)\s*:)`)
	objectClue   = regexp.MustCompile(`(?m)^(metadata|spec|items|data|stringData):`)
)

// looksLikeManifests reports whether undecoded data holds Kubernetes manifests
// rather than a scenario. It does not parse the file, which may be very large.
func looksLikeManifests(data []byte) bool {
	const reach = 256 << 10
	start, _ := decodeText("", data[:min(len(data), reach)])
	if scenarioClue.Match(start.text) {
		return false
	}
	for _, clue := range typeClue.FindAllSubmatch(start.text, -1) {
		if !bytes.HasPrefix(bytes.TrimSpace(clue[0]), []byte("#")) {
			return clue[1] != nil && !bytes.EqualFold(clue[1], []byte("simrun"))
		}
	}
	return objectClue.Match(start.text)
}

// FromManifest turns one object's JSON into an [Object] that keeps it as its
// Manifest. A kind with no model gives an [Other]. Owners are ignored, and so is
// all status but a node's capacity.
func FromManifest(json []byte) (Object, error) {
	var head struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
		} `json:"metadata"`
	}
	if err := kjson.Unmarshal(json, &head); err != nil {
		return nil, fmt.Errorf("not a Kubernetes object: %w", err)
	}
	c := conversion{manifestType: manifestType{head.APIVersion, head.Kind}, manifest: json}
	kind, modelled := c.classify()
	c.object = Other{kind, head.Metadata.Namespace, head.Metadata.Name, json}
	if modelled {
		c.convert(kind, func(into any) bool {
			if err := kjson.Unmarshal(json, into); err != nil {
				c.flaw("", "%v", err)
			}
			return len(c.flaws) == 0
		})
	}
	if len(c.flaws) > 0 {
		return nil, errors.Join(c.flaws.errors()...)
	}
	return c.object, nil
}
