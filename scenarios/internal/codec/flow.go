package codec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/lists"
)

// MaxPlainKey is safely below the length at which YAML wants "?" before a key.
const MaxPlainKey = 1000

// FlowMap joins "key: value" pairs into a mapping on one line.
func FlowMap(pairs []string) string { return "{" + strings.Join(pairs, ", ") + "}" }

// FlowList joins items into a list on one line.
func FlowList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// FlowPair is "key: value" for a key that is the user's own.
func FlowPair(key, value string) string {
	key = FlowText(key)
	if len(key) > MaxPlainKey {
		key = "? " + key
	}
	return key + ": " + value
}

// FlowText writes text so that any YAML reader takes it for that text.
func FlowText(text string) string {
	if isPlain(text) {
		return text
	}
	return strconv.QuoteToGraphic(strings.ToValidUTF8(text, "\ufffd"))
}

func isPlain(text string) bool {
	for i, c := range []byte(text) {
		switch inner := i > 0 && i < len(text)-1; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case i > 0 && ('0' <= c && c <= '9' || strings.IndexByte("-_./*@=()+", c) >= 0):
		case inner && (c == ' ' || c == ':' && text[i+1] != ' '):
		default:
			return false
		}
	}
	return !containsFold([]string{"", "null", "true", "false", "yes", "no", "on", "off", "y", "n"}, text)
}

// FlowFields gives the "key: value" pairs of a JSON object.
func FlowFields(object []byte) []string {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // what is not an object has no fields, which Parse refuses
	return flowPairs(fields)
}

func flowPairs(fields map[string]any) []string {
	return lists.Map(slices.Sorted(maps.Keys(fields)), func(key string) string { return FlowPair(key, flowJSON(fields[key])) })
}

func flowJSON(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return FlowText(v)
	case []any:
		return FlowList(lists.Map(v, flowJSON))
	case map[string]any:
		return FlowMap(flowPairs(v))
	default:
		return fmt.Sprint(v)
	}
}
