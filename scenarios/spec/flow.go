package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// maxPlainKey is safely below the length at which YAML wants "?" before a key.
const maxPlainKey = 1000

func flowMap(pairs []string) string  { return "{" + strings.Join(pairs, ", ") + "}" }
func flowList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// flowPair is "key: value" for a key that is the user's own.
func flowPair(key, value string) string {
	if key = flowText(key); len(key) > maxPlainKey {
		key = "? " + key
	}
	return key + ": " + value
}

// flowText writes text so that any YAML reader takes it for that text.
func flowText(text string) string {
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

// flowFields gives the "key: value" pairs of a JSON object.
func flowFields(object []byte) []string {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // what is not an object has no fields, which Parse refuses
	return flowPairs(fields)
}

func flowPairs(fields map[string]any) []string {
	return mapped(slices.Sorted(maps.Keys(fields)), func(key string) string { return flowPair(key, flowJSON(fields[key])) })
}

func flowJSON(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return flowText(v)
	case []any:
		return flowList(mapped(v, flowJSON))
	case map[string]any:
		return flowMap(flowPairs(v))
	default:
		return fmt.Sprint(v)
	}
}
