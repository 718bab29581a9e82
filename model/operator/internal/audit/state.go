package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// randomLetters is how many the server adds to a generateName.
const randomLetters = 5

// accidents matches what differs between any two runs: a timestamp, a UID, and the
// random or hashed ending of a name.
var accidents = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?` +
	`|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b`)

var (
	// ignoredNames are fields that count writes, at any depth.
	ignoredNames = []string{"resourceVersion", "generation", "observedGeneration", "managedFields", "deployment.kubernetes.io/revision"}
	// ignoredPaths are what the cluster allocates, and its records of how things went.
	ignoredPaths = map[spec.Kind][]string{
		spec.KindPod:                {"spec.nodeName", "status"},
		spec.KindService:            {"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[].nodePort", "status.loadBalancer.ingress[].ip"},
		spec.KindDeployment:         {"status.conditions", "status.collisionCount"},
		"lease.coordination.k8s.io": {"spec"},
	}
	// unordered are lists whose order only says which item came first.
	unordered = []string{"conditions", "finalizers", "ownerReferences"}
	indexes   = regexp.MustCompile(`\[\d+\]`)
)

// State is how a run ended, less what is down to chance.
type State struct {
	// acts is what the scenario's writes did. States with different acts had
	// different stories, and cannot be compared.
	acts []string
	// groups holds the objects by path, with generated names masked.
	groups map[string][]snapshot
	// loose marks the fields that differ between runs with no fault.
	loose map[field]bool
}

type field struct{ group, path string }

// snapshot is one object's values, by their paths.
type snapshot struct {
	values map[string]string
	uid    api.UID
	// author is the operator that last wrote it, if any.
	author string
}

func (a *Auditor) noteAct(change *api.Change) {
	act, m := string(change.Type()), change.Object().Metadata()
	if m.Deleting() && !change.Old.Metadata().Deleting() {
		act = string(spec.Deleted)
	} else if m.Deleting() {
		act += " while terminating"
	}
	a.acts = append(a.acts, a.Mask(m.Key.Path)+" "+act)
}

// Mask replaces the accidents in a text with "*".
func (a *Auditor) Mask(text string) string {
	text = accidents.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '-' {
			return "-*"
		}
		return "*"
	})
	for name, prefix := range a.generated { //maporder:ok no generated name holds another
		if !strings.HasSuffix(prefix, "-") {
			text = strings.ReplaceAll(text, name, prefix+"*")
		}
	}
	return text
}

// State takes the present state. It leaves out what the modelled controllers make for
// workloads, since the workloads' own statuses sum that up.
func (a *Auditor) State() *State {
	s := &State{acts: a.acts, groups: map[string][]snapshot{}}
	for object := range a.objects {
		m := object.Metadata()
		if owner := m.Controller().Key; owner != nil && isWorkload(owner.Kind) && a.recordOf(object).birth == nil {
			continue
		}
		var document any
		_ = json.Unmarshal(a.Server.JSON(object), &document) // The server wrote it.
		shot := snapshot{values: map[string]string{}, uid: m.UID}
		if edit := a.recordOf(object).edit; edit != nil {
			shot.author = edit.Process.Name()
		}
		a.flatten(shot.values, m.Key.Kind, "", document)
		group := a.Mask(m.Key.Path)
		s.groups[group] = append(s.groups[group], shot)
	}
	return s
}

func isWorkload(kind spec.Kind) bool {
	return kind == spec.KindDeployment || kind == spec.KindReplicaSet || kind == spec.KindReplicationController
}

// flatten adds the leaves of a JSON value.
func (a *Auditor) flatten(values map[string]string, kind spec.Kind, path string, value any) {
	if ignored := ignoredPaths[kind]; ignored != nil && slices.Contains(ignored, indexes.ReplaceAllString(path, "[]")) {
		return
	}
	switch v := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if list, ok := v[name].([]any); ok && slices.Contains(unordered, name) {
				slices.SortFunc(list, func(x, y any) int { return cmp.Compare(a.identity(x), a.identity(y)) })
			}
			if !slices.Contains(ignoredNames, name) {
				a.flatten(values, kind, strings.TrimPrefix(path+"."+a.Mask(name), "."), v[name])
			}
		}
	case []any:
		for i, item := range v {
			a.flatten(values, kind, fmt.Sprintf("%s[%d]", path, i), item)
		}
	case string:
		values[path] = fmt.Sprintf("%q", a.Mask(v))
	case nil:
	default:
		values[path] = fmt.Sprint(v)
	}
}

// identity is what tells an item of an unordered list from the others.
func (a *Auditor) identity(item any) string {
	if object, ok := item.(map[string]any); ok {
		return a.Mask(fmt.Sprint(object["type"], object["kind"], object["name"]))
	}
	return fmt.Sprint(item)
}
