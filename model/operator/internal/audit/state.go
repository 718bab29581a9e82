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
		spec.KindPod:                 {"spec.nodeName", "status"},
		spec.KindService:             {"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[].nodePort", "status.loadBalancer.ingress[].ip"},
		spec.KindDeployment:          {"status.conditions", "status.collisionCount"},
		spec.KindPodDisruptionBudget: {"status.conditions"},
		"lease.coordination.k8s.io":  {"spec"},
	}
	// makers are the kinds for which the modelled controllers make objects.
	makers = []spec.Kind{
		spec.KindDeployment, spec.KindReplicaSet, spec.KindReplicationController, spec.KindStatefulSet, spec.KindDaemonSet, spec.KindJob, spec.KindService,
	}
	// unordered are lists whose order only says which item came first.
	unordered = []string{"conditions", "finalizers", "ownerReferences"}
	indexes   = regexp.MustCompile(`\[\d+\]`)
)

// State is how a run ended, less what is down to chance.
type State struct {
	// scenarioWrites is as in the History. States that differ in it cannot be compared.
	scenarioWrites []string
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

// Mask replaces the accidents in a text with "*".
func (h *History) Mask(text string) string {
	text = accidents.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '-' {
			return "-*"
		}
		return "*"
	})
	for name, prefix := range h.generated { //maporder:ok no generated name holds another
		if !strings.HasSuffix(prefix, "-") {
			text = strings.ReplaceAll(text, name, prefix+"*")
		}
	}
	return text
}

// State takes the present state. It leaves out what the modelled controllers make for
// workloads, since the workloads' own statuses sum that up, and for Services and nodes.
func (h *History) State() *State {
	s := &State{scenarioWrites: h.scenarioWrites, groups: map[string][]snapshot{}}
	for object := range h.objects {
		m := object.Metadata()
		if owner := m.Controller().Key; m.Key.Kind == api.KindLease || (owner != nil && slices.Contains(makers, owner.Kind) && h.recordOf(object).creation == nil) {
			continue
		}
		var document any
		_ = json.Unmarshal(h.Server.JSON(object), &document) // The server wrote it.
		shot := snapshot{values: map[string]string{}, uid: m.UID}
		if latest := h.recordOf(object).latest; latest != nil {
			shot.author = latest.Process.Name()
		}
		h.flatten(shot.values, m.Key.Kind, "", document)
		group := h.Mask(m.Key.Path)
		s.groups[group] = append(s.groups[group], shot)
	}
	return s
}

// flatten adds the leaves of a JSON value.
func (h *History) flatten(values map[string]string, kind spec.Kind, path string, value any) {
	if ignored := ignoredPaths[kind]; ignored != nil && slices.Contains(ignored, indexes.ReplaceAllString(path, "[]")) {
		return
	}
	switch v := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if list, ok := v[name].([]any); ok && slices.Contains(unordered, name) {
				slices.SortFunc(list, func(x, y any) int { return cmp.Compare(h.identity(x), h.identity(y)) })
			}
			if !slices.Contains(ignoredNames, name) {
				h.flatten(values, kind, strings.TrimPrefix(path+"."+h.Mask(name), "."), v[name])
			}
		}
	case []any:
		for i, item := range v {
			h.flatten(values, kind, fmt.Sprintf("%s[%d]", path, i), item)
		}
	case string:
		values[path] = fmt.Sprintf("%q", h.Mask(v))
	case nil:
	default:
		values[path] = fmt.Sprint(v)
	}
}

// identity is what tells an item of an unordered list from the others.
func (h *History) identity(item any) string {
	if object, ok := item.(map[string]any); ok {
		return h.Mask(fmt.Sprint(object["type"], object["kind"], object["name"]))
	}
	return fmt.Sprint(item)
}
