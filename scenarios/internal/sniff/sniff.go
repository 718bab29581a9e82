// Package sniff tells a scenario from Kubernetes manifests without parsing either.
package sniff

import (
	"bytes"
	"regexp"

	"example.com/simrun/scenarios/internal/yamlfile"
)

// scenarioMark matches the words by which a file says that it is a scenario.
var scenarioMark = regexp.MustCompile(`(?i)apiVersion["']?\s*:\s*["']?simrun|kind["']?\s*:\s*["']?Scenario\b`)

var (
	topVersion = regexp.MustCompile(`(?m)^apiVersion: *["']?\S+`)
	topKind    = regexp.MustCompile(`(?m)^kind: *["']?\S+`)
)

// HoldsManifests goes by the first document's own keys where they are plain to see,
// since a ConfigMap may hold a scenario, and otherwise by the look of the whole.
func HoldsManifests(data []byte) bool {
	const reach = 4 << 10
	head := data[:min(len(data), reach)]
	version, kind := topVersion.Find(head), topKind.Find(head)
	if version == nil || kind == nil {
		return LooksLikeManifests(data)
	}
	return !scenarioMark.Match(version) && !scenarioMark.Match(kind) && !bytes.Contains(head, []byte("\nsteps:"))
}

var (
	// typeClue is the first key that only a scenario, or any typed object, would have.
	typeClue = regexp.MustCompile(`(?m)^\s*#.*$|\bapiVersion["']?\s*:\s*["']?(\w*)|"(?:steps|manifests|variants)"\s*:`)
	// scenarioClue settles the matter wherever it is, as it starts a line.
	scenarioClue = regexp.MustCompile(`(?mi)^(kind\s*:\s*["']?scenario\b|(steps|manifests|variants|nodes|pods|deployments)\s*:)`)
	objectClue   = regexp.MustCompile(`(?m)^(metadata|spec|items|data|stringData):`)
)

// LooksLikeManifests reports whether undecoded data holds Kubernetes manifests
// rather than a scenario. It does not parse the file, which may be very large.
func LooksLikeManifests(data []byte) bool {
	const reach = 256 << 10
	start := yamlfile.Decode("", data[:min(len(data), reach)])
	if scenarioClue.Match(start.Text) {
		return false
	}
	for _, clue := range typeClue.FindAllSubmatch(start.Text, -1) {
		if !bytes.HasPrefix(bytes.TrimSpace(clue[0]), []byte("#")) {
			return clue[1] != nil && !bytes.EqualFold(clue[1], []byte("simrun"))
		}
	}
	return objectClue.Match(start.Text)
}

// IsScenario reports whether data says that it is a scenario, valid or not, rather
// than being Kubernetes manifests or some other file.
func IsScenario(data []byte) bool {
	return !HoldsManifests(data) && scenarioMark.Match(yamlfile.Decode("", data).Text)
}
