package spec

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Values past these limits are refused.
const (
	maxNameLength = 253
	maxMilliCPU   = 1e12
	maxMemory     = 8e15
)

// The codecs of plain values.
var (
	textValue     = scalarValue("text", anyText, func(s string) (string, error) { return s, nil }, flowText)
	nameValue     = scalarValue("a name", nameSchema, parseName, flowText)
	imageValue    = scalarValue("an image", anyText, parseImage, flowText)
	boolValue     = scalarValue("true or false", typed("boolean"), parseBool, strconv.FormatBool)
	durationValue = scalarValue("a duration", durationSchema, parseDuration, writeDuration)
	boundValue    = scalarValue("a number or a percentage", boundSchema, parseBound, func(b intstr.IntOrString) string { return b.String() })
	cpuValue      = scalarValue("an amount of CPU", quantitySchema, parseCPU, formatCPU)
	memoryValue   = scalarValue("an amount of memory", quantitySchema, parseMemory, formatMemory)
	seedValue     = scalarValue("a seed", seedSchema, parseSeed, func(n uint64) string { return strconv.FormatUint(n, 10) })
	countValue    = wholeValue(0, math.MaxInt32)
	ordinalValue  = wholeValue(1, math.MaxInt32)
	portValue     = wholeValue[int32](1, math.MaxUint16)
	labelsValue   = codec[labels.Set]{mappingOf(anyText), readLabels, writeLabels}
	selectorValue = codec[labels.Selector]{anyOf(labelsValue.schema, typed("string")), readSelector, writeSelector}
)

func scalarValue[V any](want string, schema *jsonSchema, parse func(string) (V, error), write func(V) string) codec[V] {
	return codec[V]{schema, func(r *yamlReader, n *yaml.Node) (value V) {
		if text, ok := r.scalar(n, want); ok {
			if parsed, err := parse(text); r.check(n, err) {
				return parsed
			}
		}
		return value
	}, write}
}

func keywordValue[V ~string](what string, choices ...V) codec[V] {
	return scalarValue(either(choices), enumOf(choices),
		func(text string) (V, error) { return parseKeyword(what, text, choices) },
		func(v V) string { return string(v) })
}

func wholeValue[V int | int32](least, most V) codec[V] {
	return scalarValue("a whole number", wholeSchema(int64(least), int64(most)),
		func(text string) (V, error) {
			n, err := parseWhole(text, int64(least), int64(most))
			return V(n), err
		},
		func(v V) string { return strconv.Itoa(int(v)) })
}

// digits strips what may surround or separate the digits of a whole number.
func digits(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(text), "+"), "_", "")
	return strings.TrimSuffix(text, ".0")
}

func parseWhole(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(digits(text), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%s is not a whole number", quote(text))
	case n < least:
		return 0, fmt.Errorf("%s is too small: the least is %d", clip(text, quoteWidth), least)
	case n > most:
		return 0, fmt.Errorf("%s is above the limit of %d", clip(text, quoteWidth), most)
	}
	return n, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(digits(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("seed %s is not a whole number from 0 to %d", quote(text), uint64(math.MaxUint64))
	}
	return seed, nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", quote(text))
}

func parseName(text string) (string, error) {
	name := strings.TrimSpace(text)
	switch {
	case name == "":
		return "", errors.New("a name cannot be empty")
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", fmt.Errorf("name %s is longer than the limit of %d characters", quote(name), maxNameLength)
	case strings.ContainsAny(name, "/*") || !isPrintable(name):
		return "", fmt.Errorf(`name %s must be printable text without "/" or "*"`, quote(name))
	}
	return name, nil
}

func parseImage(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("an image cannot be empty")
	}
	return text, nil
}

func parseBound(text string) (intstr.IntOrString, error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := parseWhole(number, 0, math.MaxInt32)
	if percent {
		return intstr.FromString(strconv.FormatInt(n, 10) + "%"), err
	}
	return intstr.FromInt32(int32(n)), err
}

// hugeExponent matches what would take resource.ParseQuantity minutes.
var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)

func parseAmount(text, examples string, scale resource.Scale, most int64) (int64, error) {
	compact := strings.Join(strings.Fields(text), "")
	if len(compact) > quoteWidth || hugeExponent.MatchString(compact) || !strings.ContainsAny(compact, "0123456789") {
		compact = ""
	}
	q, err := resource.ParseQuantity(compact)
	switch limit := resource.NewScaledQuantity(most, scale); {
	case err != nil:
		return 0, fmt.Errorf("%s is not a quantity such as %s", quote(text), examples)
	case q.Sign() < 0:
		return 0, fmt.Errorf("quantity %s is negative", quote(text))
	case q.Cmp(*limit) > 0:
		return 0, fmt.Errorf("quantity %s is above the limit of %s", quote(text), limit)
	}
	return q.ScaledValue(scale), nil
}

func parseCPU(text string) (int64, error) {
	return parseAmount(text, "2, 0.5 or 250m", resource.Milli, maxMilliCPU)
}

func parseMemory(text string) (int64, error) {
	return parseAmount(text, "512Mi, 2Gi or 1G", 0, maxMemory)
}

func formatCPU(milli int64) string {
	if milli%1000 == 0 {
		return strconv.FormatInt(milli/1000, 10)
	}
	return strconv.FormatInt(milli, 10) + "m"
}

func formatMemory(bytes int64) string {
	if bytes == 0 {
		return "0"
	}
	binary, decimal := resource.NewQuantity(bytes, resource.BinarySI).String(), resource.NewQuantity(bytes, resource.DecimalSI).String()
	if len(decimal) < len(binary) {
		return decimal
	}
	return binary
}

// readLabels never returns nil, so that no labels differ from the default ones.
func readLabels(r *yamlReader, n *yaml.Node) labels.Set {
	set := labels.Set{}
	for _, e := range r.dictionary(n, "labels such as {app: web}") {
		set[e.name] = ""
		if !isNull(e.value) {
			set[e.name], _ = r.scalar(e.value, "a label's value")
		}
	}
	return set
}

func writeLabels(set labels.Set) string {
	if len(set) == 0 {
		return "{}"
	}
	return flowMap(mapped(slices.Sorted(maps.Keys(set)), func(key string) string { return flowPair(key, flowText(set[key])) }))
}

func readSelector(r *yamlReader, n *yaml.Node) labels.Selector {
	before := len(r.found)
	var selector labels.Selector
	if isMapping(n) {
		selector = labels.SelectorFromValidatedSet(readLabels(r, n))
	} else if text, ok := r.scalar(n, "labels or a selector expression"); ok {
		var err error
		selector, err = labels.Parse(text)
		r.check(n, err)
	}
	if len(r.found) == before && selector.Empty() {
		r.fail(n, "a selector cannot be empty")
	}
	if len(r.found) > before {
		return nil
	}
	return selector
}

func writeSelector(selector labels.Selector) string {
	if selector == nil {
		return ""
	}
	if set, ok := equalities(selector); ok {
		return writeLabels(set)
	}
	return flowText(selector.String())
}

// equalities is the labels that a selector asks for, and whether that is all it says.
func equalities(selector labels.Selector) (labels.Set, bool) {
	requirements, _ := selector.Requirements()
	set := labels.Set{}
	for _, r := range requirements {
		if r.Operator() == selection.Equals {
			set[r.Key()] = r.ValuesUnsorted()[0]
		}
	}
	return set, len(set) == len(requirements)
}
