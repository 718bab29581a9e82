package invariant

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
)

// mismatchedFields sets a part of an object beside the whole, which is nil if there is none.
func mismatchedFields(want spec.WantFields, document map[string]any) []mismatch {
	var part, whole any
	// The format has parsed the one and the store the other. The second reading gives
	// their numbers one type.
	_ = json.Unmarshal(want, &part)
	_ = json.Unmarshal([]byte(spell(document)), &whole)
	return mismatchesAt("", part, whole)
}

// mismatchesAt lists the leaves of want that have lacks. A list is one leaf, each of whose
// items must be part of some item of the other. A null asks for absence.
func mismatchesAt(path string, want, have any) (found []mismatch) {
	var agrees bool
	switch want := want.(type) {
	case map[string]any:
		fields, isMapping := have.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(want)) {
			found = append(found, mismatchesAt(path+"."+name, want[name], fields[name])...)
		}
		if len(want) > 0 || isMapping {
			return found
		}
	case []any:
		items, isList := have.([]any)
		agrees = (isList || have == nil) && !slices.ContainsFunc(want, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return len(mismatchesAt("", wanted, item)) == 0 })
		})
	case string:
		agrees = want == have || inRange(want, have)
	default:
		agrees = want == have
	}
	if agrees {
		return nil
	}
	return []mismatch{{strings.TrimPrefix(path, "."), spell(want), spell(have)}}
}

func inRange(comparison string, value any) bool {
	n, isNumber := value.(float64)
	r, err := spec.ParseRange(comparison)
	return isNumber && err == nil && float64(r.Min) <= n && (r.Max == spec.Unbounded || math.Ceil(n) <= float64(r.Max))
}

// spell gives a value that came from JSON as JSON.
func spell(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
