package codec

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

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// Values past these limits are refused.
const (
	maxNameLength = 253
	maxMilliCPU   = 1e12
	maxMemory     = 8e15
)

// The codecs of plain values.
var (
	Text     = Scalar("text", AnyText, func(s string) (string, error) { return s, nil }, FlowText)
	Name     = Scalar("a name", NameSchema, ParseName, FlowText)
	Image    = Scalar("an image", AnyText, parseImage, FlowText)
	Bool     = Scalar("true or false", boolSchema, ParseBool, strconv.FormatBool)
	Duration = Scalar("a duration", durationSchema, ParseDuration, WriteDuration)
	Bound    = Scalar("a number or a percentage", boundSchema, parseBound, func(b intstr.IntOrString) string { return b.String() })
	CPU      = Scalar("an amount of CPU", quantitySchema, parseCPU, formatCPU)
	Memory   = Scalar("an amount of memory", quantitySchema, parseMemory, formatMemory)
	Seed     = Scalar("a seed", seedSchema, parseSeed, func(n uint64) string { return strconv.FormatUint(n, 10) })
	Count    = Whole(0, math.MaxInt32)
	Ordinal  = Whole(1, math.MaxInt32)
	Port     = Whole[int32](1, math.MaxUint16)
	Labels   = Codec[labels.Set]{MappingOf(AnyOf(AnyText, Typed("null"))), readLabels, WriteLabels}
	Selector = Codec[labels.Selector]{AnyOf(Labels.Schema, Typed("string")), readSelector, writeSelector}
)

// Scalar is the codec of a single value, which messages call want. A bad one reads as zero.
func Scalar[V any](want string, schema *Schema, parse func(string) (V, error), write func(V) string) Codec[V] {
	return Codec[V]{schema, func(r *Reader, n *yaml.Node) (value V) {
		text, ok := r.Scalar(n, want)
		if !ok {
			return value
		}
		parsed, err := parse(text)
		r.Check(n, err)
		if err != nil {
			return value
		}
		return parsed
	}, write}
}

// Keyword is the codec of one of a few words, in any letter case.
func Keyword[V ~string](what string, choices ...V) Codec[V] {
	return Scalar(phrase.Either(choices), EnumOf(choices),
		func(text string) (V, error) { return phrase.ParseKeyword(what, text, choices) },
		func(v V) string { return string(v) })
}

// Whole is the codec of a whole number from least to most.
func Whole[V int | int32](least, most V) Codec[V] {
	return Scalar("a whole number", wholeSchema(int64(least), int64(most)),
		func(text string) (V, error) {
			n, err := ParseWhole(text, int64(least), int64(most))
			return V(n), err
		},
		func(v V) string { return strconv.Itoa(int(v)) })
}

// Digits strips what may surround or separate the digits of a whole number.
func Digits(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(strings.TrimSpace(text), "+"), "_", "")
	return strings.TrimSuffix(text, ".0")
}

// ParseWhole reads a whole number from least to most.
func ParseWhole(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(Digits(text), 10, 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%s is not a whole number", phrase.Quote(text))
	case n < least:
		return 0, fmt.Errorf("%s is too small: the least is %d", phrase.Clip(text, phrase.QuoteWidth), least)
	case n > most:
		return 0, fmt.Errorf("%s is above the limit of %d", phrase.Clip(text, phrase.QuoteWidth), most)
	}
	return n, nil
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(Digits(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("seed %s is not a whole number from 0 to %d", phrase.Quote(text), uint64(math.MaxUint64))
	}
	return seed, nil
}

// ParseBool reads true, yes or on, or their opposites, in any letter case.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", phrase.Quote(text))
}

// ParseName reads a name that can be one part of a reference or a pattern.
func ParseName(text string) (string, error) {
	name := strings.TrimSpace(text)
	switch {
	case name == "":
		return "", errors.New("a name cannot be empty")
	case utf8.RuneCountInString(name) > maxNameLength:
		return "", fmt.Errorf("name %s is longer than the limit of %d characters", phrase.Quote(name), maxNameLength)
	case strings.ContainsAny(name, "/*") || !phrase.IsPrintable(name):
		return "", fmt.Errorf(`name %s must be printable text without "/" or "*"`, phrase.Quote(name))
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
	n, err := ParseWhole(number, 0, math.MaxInt32)
	if percent {
		return intstr.FromString(strconv.FormatInt(n, 10) + "%"), err
	}
	return intstr.FromInt32(int32(n)), err
}

// hugeExponent matches what would take resource.ParseQuantity minutes.
var hugeExponent = regexp.MustCompile(`[eE][-+]?\d{3}`)

func parseAmount(text, examples string, scale resource.Scale, most int64) (int64, error) {
	compact := strings.Join(strings.Fields(text), "")
	if len(compact) > phrase.QuoteWidth || hugeExponent.MatchString(compact) || !strings.ContainsAny(compact, "0123456789") {
		compact = ""
	}
	q, err := resource.ParseQuantity(compact)
	switch limit := resource.NewScaledQuantity(most, scale); {
	case err != nil:
		return 0, fmt.Errorf("%s is not a quantity such as %s", phrase.Quote(text), examples)
	case q.Sign() < 0:
		return 0, fmt.Errorf("quantity %s is negative", phrase.Quote(text))
	case q.Cmp(*limit) > 0:
		return 0, fmt.Errorf("quantity %s is above the limit of %s", phrase.Quote(text), limit)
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
func readLabels(r *Reader, n *yaml.Node) labels.Set {
	set := labels.Set{}
	for _, e := range r.Dictionary(n, "labels such as {app: web}") {
		set[e.Name] = ""
		if !yamlfile.IsNull(e.Value) {
			set[e.Name], _ = r.Scalar(e.Value, "a label's value")
		}
	}
	return set
}

// WriteLabels writes labels in the order of their keys.
func WriteLabels(set labels.Set) string {
	if len(set) == 0 {
		return "{}"
	}
	return FlowMap(lists.Map(slices.Sorted(maps.Keys(set)), func(key string) string { return FlowPair(key, FlowText(set[key])) }))
}

func readSelector(r *Reader, n *yaml.Node) labels.Selector {
	before := len(r.Found)
	var selector labels.Selector
	if IsMapping(n) {
		selector = labels.SelectorFromValidatedSet(readLabels(r, n))
	} else {
		selector = readExpression(r, n)
	}
	if len(r.Found) == before && selector.Empty() {
		r.Fail(n, "a selector cannot be empty")
	}
	if len(r.Found) > before {
		return nil
	}
	return selector
}

func readExpression(r *Reader, n *yaml.Node) labels.Selector {
	text, ok := r.Scalar(n, "labels or a selector expression")
	if !ok {
		return nil
	}
	selector, err := labels.Parse(text)
	r.Check(n, err)
	return selector
}

func writeSelector(selector labels.Selector) string {
	if selector == nil {
		return ""
	}
	if set, ok := Equalities(selector); ok {
		return WriteLabels(set)
	}
	return FlowText(selector.String())
}

// Equalities is the labels that a selector asks for, and whether that is all it says.
func Equalities(selector labels.Selector) (labels.Set, bool) {
	requirements, _ := selector.Requirements()
	set := labels.Set{}
	for _, r := range requirements {
		if r.Operator() == selection.Equals {
			set[r.Key()] = r.ValuesUnsorted()[0]
		}
	}
	return set, len(set) == len(requirements)
}
