package audit

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// randomLetters is how many the server adds to a generateName.
const randomLetters = 5

const kindSecret = "secret"

var (
	// accidents matches what differs between any two runs: a timestamp, a UID, a Unix time
	// on a run's first day, a pod's or a Service's address, and the random or hashed ending of a name.
	accidents = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?` +
		`|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b946[67]\d{5}(\d{3}){0,3}\b|\b10[.-](244|96)[.-]\d+[.-]\d+\b|-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b`)
	ordinals = regexp.MustCompile(`-\d+\b`)
	numbers  = regexp.MustCompile(`\d+(\.\d+)?`)

	// makers are the kinds for which the modelled controllers make objects.
	makers = []spec.Kind{
		spec.KindDeployment, spec.KindReplicaSet, spec.KindReplicationController, spec.KindStatefulSet, spec.KindDaemonSet, spec.KindJob, spec.KindService,
	}
)

// state is the objects of some moment by their paths, with generated names masked.
type state map[string][]snapshot

// snapshot is one object, less what is down to chance.
type snapshot struct {
	*value
	uid api.UID
	// author is the operator that last wrote it, if any.
	author string
}

func maskAccidents(text string) string {
	if !strings.ContainsAny(text, "-9") && !strings.Contains(text, "10.244.") { // each has one, and most texts have neither
		return text
	}
	return accidents.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '-' {
			return "-*"
		}
		return "*"
	})
}

// Gist is a message without its accidents and numbers.
func Gist(message string) string { return numbers.ReplaceAllString(maskAccidents(message), "N") }

// Mask replaces the accidents in a text with "*".
func (h *History) Mask(text string) string {
	text = maskAccidents(text)
	for name, prefix := range h.generated { //maporder:ok no generated name holds another
		if !strings.HasSuffix(prefix, "-") {
			text = strings.ReplaceAll(text, name, prefix+"*")
		}
	}
	return text
}

// role is an object's masked path, with NAME for the name of the reconciled object that
// it is called after, and N for an ordinal. So one mistake has one class, however many objects it strikes.
func (h *History) role(group string) string {
	cut, longest := strings.LastIndexByte(group, '/')+1, 0
	for subject := range h.subjects { //maporder:ok it finds a maximum
		if subject != nil && strings.HasPrefix(group[cut:], subject.Name) {
			longest = max(longest, len(subject.Name))
		}
	}
	if longest == 0 {
		return group
	}
	return kindOf(group) + "/NAME" + ordinals.ReplaceAllString(group[cut+longest:], "-N")
}

func kindOf(group string) string {
	kind, _, _ := strings.Cut(group, "/")
	return kind
}

// stateOf leaves out what the modelled controllers make for workloads, since the
// workloads' own statuses sum that up, and for Services and nodes.
func (h *History) stateOf(objects []api.Object) state {
	s := state{}
	for _, object := range objects {
		m, record := object.Metadata(), h.recordOf(object)
		if owner := m.Controller().Key; m.Key.Kind == api.KindLease || (owner != nil && slices.Contains(makers, owner.Kind) && record.creation == nil) {
			continue
		}
		if record.upkept && record.latest == nil { // Claims outlast a count that another run may never have seen.
			continue
		}
		shot := snapshot{value: h.valueOf(object), uid: m.UID}
		if record.latest != nil {
			shot.author = record.latest.Process.Name()
		}
		if shot.value != nil {
			group := h.Mask(m.Key.Path)
			s[group] = append(s[group], shot)
		}
	}
	return s
}

// valueOf is nil if there is no object, or the whole of it is ignored.
func (h *History) valueOf(object api.Object) *value {
	v, known := h.values[object]
	if known || object == nil {
		return v
	}
	var document map[string]any
	decoder := json.NewDecoder(bytes.NewReader(h.Server.JSON(object)))
	decoder.UseNumber()
	_ = decoder.Decode(&document) // The server wrote it.
	if object.Metadata().Key.Kind == kindSecret {
		decodeData(document)
	}
	ignored := h.ignoredIn(object.Metadata().Key.Path)
	v = reader{h.Mask, func(path string) bool {
		return slices.ContainsFunc(ignored, func(p *regexp.Regexp) bool { return p.MatchString(strings.TrimPrefix(path, ".")) })
	}}.read("", document)
	h.values[object] = v
	return v
}

// decodeData lets the accidents in a Secret's values be seen.
func decodeData(secret map[string]any) {
	data, _ := secret["data"].(map[string]any)
	for name, encoded := range data { //maporder:ok it changes each entry alone
		text, _ := encoded.(string)
		if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
			data[name] = string(plain)
		}
	}
}

// String is the same for two states if they are equal.
func (s state) String() string {
	var texts []string
	for _, group := range slices.Sorted(maps.Keys(s)) {
		for _, object := range s[group] {
			texts = append(texts, object.text)
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "\n")
}
