package spec

import (
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/internal/suggest"
)

const userPrefix = "user/"

// ParseEra reads an era's name, in any letter case.
func ParseEra(text string) (Era, error) {
	era, err := parseKeyword("era", text, eras().names)
	if _, near := suggest.Related(text, eras().names); err != nil && !near {
		err = fmt.Errorf("%w; expected modern, before-ID or after-ID, as `simrun settings` lists them", err)
	}
	return era, err
}

// ParseInvariant reads the name of one of the [Invariants], in any letter case, or
// of a user's own, which starts with "user/".
func ParseInvariant(text string) (Invariant, error) {
	text = strings.TrimSpace(text)
	if n := len(userPrefix); len(text) > n && strings.EqualFold(text[:n], userPrefix) && isPrintable(text) {
		return Invariant(userPrefix + text[n:]), nil
	}
	return parseKeyword("invariant", text, Invariants())
}

// ParseFault reads the verb of one of the [Faults], in any letter case.
func ParseFault(text string) (Verb, error) { return parseKeyword("fault", text, Faults()) }

// kindSpelling is how kubectl spells a modelled kind.
type kindSpelling struct {
	kind     Kind
	resource Resource
	others   []string
}

var kindSpellings = []kindSpelling{
	{KindPod, Pods, []string{"po"}},
	{KindReplicationController, ReplicationControllers, []string{"replicationcontroller"}},
	{KindReplicaSet, ReplicaSets, []string{"replicaset", "replicaset.apps", "replicasets.apps", "rs.apps"}},
	{KindDeployment, Deployments, []string{"deploy", "deployment.apps", "deployments.apps", "deploy.apps"}},
	{KindService, Services, []string{"svc"}},
	{KindNode, Nodes, []string{"no"}},
}

// spelledKind finds the modelled kind that text is a name of.
func spelledKind(text string) (kindSpelling, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	for _, s := range kindSpellings {
		if text == string(s.kind) || text == string(s.resource) || slices.Contains(s.others, text) {
			return s, true
		}
	}
	return kindSpelling{}, false
}

func parseKind(text string) (Kind, error) {
	if s, ok := spelledKind(text); ok {
		return s.kind, nil
	}
	return "", unknown("kind", text, []Kind{KindPod, KindDeployment, KindService, KindNode,
		KindReplicaSet, KindReplicationController, "replicaset", "replicationcontroller"})
}

// spelledResource is the resource that text names by any of its kind's names.
func spelledResource(text string) Resource {
	if s, ok := spelledKind(text); ok {
		return s.resource
	}
	return Resource(strings.ToLower(strings.TrimSpace(text)))
}

func (k Kind) modelled() bool { return objectFields[k] != nil }

func (k Kind) workload() bool {
	return k == KindReplicationController || k == KindReplicaSet || k == KindDeployment
}
