package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// value is JSON, less what is down to chance. nil stands for null, and for an empty
// object or list.
type value struct {
	// text is the same for two values if they are equal.
	text string
	// parts is nil for a scalar. Its keys are the steps of paths: ".name", "[type=Ready]" or "[0]".
	parts map[string]*value
}

var (
	// itemKeys are the fields by which the items of a list are known, the best first.
	itemKeys = []string{"name", "type", "key", "id", "port", "containerPort", "ip", "host", "hostname", "path"}
	// ordered are the lists in which a change of order is a change of meaning.
	ordered = []string{"args", "command", "initContainers"}
)

func (v *value) String() string {
	if v == nil {
		return ""
	}
	return v.text
}

// at follows steps, and is nil if they lead nowhere.
func (v *value) at(steps ...string) *value {
	for i := 0; i < len(steps) && v != nil; i++ {
		v = v.parts[steps[i]]
	}
	return v
}

func (v *value) children() map[string]*value {
	if v == nil {
		return nil
	}
	return v.parts
}

// reader makes the values of one object.
type reader struct {
	mask func(string) string
	// ignores is asked about each path, which begins with a dot.
	ignores func(path string) bool
}

func (r reader) read(path string, decoded any) *value {
	// Whether a status has a zero in it, or nothing, only says whether it was ever written.
	zero := decoded == false || decoded == "" || decoded == json.Number("0")
	if decoded == nil || (zero && strings.HasPrefix(path, ".status.")) || r.ignores(path) {
		return nil
	}
	switch v := decoded.(type) {
	case map[string]any:
		return r.object(path, v)
	case []any:
		return r.list(path, v)
	case string:
		return &value{text: strconv.Quote(r.mask(v))}
	}
	return &value{text: r.mask(fmt.Sprint(decoded))}
}

func (r reader) object(path string, fields map[string]any) *value {
	parts, texts := map[string]*value{}, []string(nil)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(ignoredNames, name) {
			continue
		}
		step := "." + r.mask(name)
		if part := r.read(path+step, fields[name]); part != nil {
			parts[unused(parts, step)], texts = part, append(texts, step[1:]+": "+part.text)
		}
	}
	if texts == nil {
		return nil
	}
	slices.Sort(texts)
	return &value{"{" + strings.Join(texts, ", ") + "}", parts}
}

func (r reader) list(path string, items []any) *value {
	type entry struct {
		step string
		*value
	}
	name := path[strings.LastIndexByte(path, '.')+1:]
	key, inOrder := keyOf(name, items), slices.Contains(ordered, name)
	var entries []entry
	for i, item := range items {
		step := fmt.Sprintf("[%d]", i)
		switch fields, isObject := item.(map[string]any); {
		case inOrder:
		case key != "":
			step = "[" + key + "=" + r.mask(fmt.Sprint(fields[key])) + "]"
		case !isObject:
			step = "[" + r.mask(fmt.Sprint(item)) + "]"
		}
		if part := r.read(path+step, item); part != nil {
			entries = append(entries, entry{step, part})
		}
	}
	if entries == nil {
		return nil
	}
	if !inOrder {
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.text, b.text) })
	}
	parts, texts := map[string]*value{}, []string(nil)
	for _, e := range entries {
		parts[unused(parts, e.step)], texts = e.value, append(texts, e.text)
	}
	return &value{"[" + strings.Join(texts, ", ") + "]", parts}
}

// keyOf is the field that every item of a list is known by, or empty.
func keyOf(list string, items []any) string {
	candidates := itemKeys
	if strings.HasSuffix(strings.ToLower(list), "conditions") {
		candidates = []string{"type"}
	}
	for _, key := range candidates {
		lacks := func(item any) bool {
			fields, _ := item.(map[string]any)
			switch fields[key].(type) {
			case nil, map[string]any, []any:
				return true
			}
			return false
		}
		if !slices.ContainsFunc(items, lacks) {
			return key
		}
	}
	return ""
}

// unused numbers the second and later parts of one name.
func unused(parts map[string]*value, step string) string {
	free := step
	for n := 2; parts[free] != nil; n++ {
		free = fmt.Sprintf("%s#%d", step, n)
	}
	return free
}
