package format

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// instanceWants are in the summary of anything that runs.
var instanceWants = codec.Table[[]spec.Want]{
	wantCount(spec.FieldRunning, "Instances that really run"),
	wantCount(spec.FieldReady, "Instances that are ready"),
	{Name: string(spec.FieldImages), Help: "Running instances by image", Schema: codec.MappingOf(amountValue.Schema), Read: readWantImages},
}

// podStateWants are a pod's own, beside its instanceWants and its starts.
var podStateWants = codec.Table[[]spec.Want]{
	peakRunningWant,
	wantFlag(spec.FieldExists, "Whether the API has it"),
	wantText(spec.FieldPhase, "Its phase in the API", codec.Keyword("phase", "Pending", "Running", "Succeeded", "Failed")),
	wantText(spec.FieldReason, "The reason in its status", codec.Text),
	wantText(spec.FieldNode, "The node that it is bound to", codec.Text),
	wantFlag(spec.FieldAPIReady, "Its Ready condition"),
}

// workloadStateWants are in the summary of every workload.
var workloadStateWants = codec.Table[[]spec.Want]{
	wantCount(spec.FieldTerminating, "Pods that are being deleted"),
	peakRunningWant,
	wantCount(spec.FieldEvicted, "Pods that were evicted, through the Eviction API or for a taint"),
}

var (
	peakRunningWant = wantCount(spec.FieldPeakRunning, "The most instances that really ran at once since 0s")

	jobStateWants = codec.Table[[]spec.Want]{
		wantCount(spec.FieldSucceeded, "Pods that succeeded"),
		wantCount(spec.FieldFailed, "Pods that failed"),
		wantFlag(spec.FieldComplete, "Whether it is complete"),
	}
	nodeStateWants = codec.Table[[]spec.Want]{
		wantFlag(spec.FieldReady, "A node's Ready condition"),
		wantCount(spec.FieldPods, "Pods that are bound to it, and not finished"),
	}
	endpointWants = codec.Table[[]spec.Want]{
		wantCount(spec.FieldEndpoints, "Ready endpoints"),
		wantCount(spec.FieldMinEndpoints, "The fewest ready endpoints since 0s"),
	}
	budgetStateWants = codec.Table[[]spec.Want]{wantCount(spec.FieldDisruptionsAllowed, "Evictions that it would grant now")}
)

// checks reports whether the step is an expect or an always.
func (s *stepForm) checks() bool { return s.verb == spec.VerbExpect || s.verb == spec.VerbAlways }

// readWants reads the fields of a step that checks, and the parameters of its verb.
func (r *reader) readWants(m codec.Record, what string, parameters codec.Table[stepForm], s *stepForm) {
	before := len(r.Found)
	advice := ", such as status: {phase: Ready}"
	if kind := kindFormOf(s.ref.Kind); kind != nil {
		advice = ": " + phrase.Either(kind.wants.Names())
		slices.Concat(codec.Within(kind.wants, func(s *stepForm) *[]spec.Want { return &s.wants }), parameters).Read(r.Reader, m, what, s)
	} else {
		fields := slices.DeleteFunc(slices.Clone(m.Entries), func(e codec.Entry) bool { return parameters.Find(e.Name) != nil })
		parameters.Read(r.Reader, m, what, s, lists.Map(fields, func(e codec.Entry) string { return e.Name })...)
		part, err := json.Marshal(r.JSONObject(fields))
		r.Check(m.Node, err)
		if len(fields) > 0 {
			s.wants = []spec.Want{spec.WantFields(part)}
		}
	}
	if len(s.wants) == 0 && len(r.Found) == before {
		r.Fail(m.Node, "%s needs a field to check%s", what, advice)
	}
}

// amountValue is a whole number, as a range of one, or a comparison.
var amountValue = codec.Scalar("a whole number or a comparison", codec.AnyOf(codec.Count.Schema, codec.Matching(spec.RangePattern)), parseAmount, writeAmount)

func parseAmount(text string) (spec.Range, error) {
	if strings.ContainsAny(text, "<=>") || strings.Contains(text, "..") {
		return spec.ParseRange(text)
	}
	n, err := codec.ParseWhole(text, 0, math.MaxInt32)
	return spec.Range{Min: int(n), Max: int(n)}, err
}

func writeAmount(amount spec.Range) string { return strconv.Quote(amount.String()) }

// wantOf makes a field whose value stands for one want.
func wantOf[V any](name spec.Field, help string, value codec.Codec[V], want func(V) spec.Want) codec.Field[[]spec.Want] {
	return codec.Field[[]spec.Want]{Name: string(name), Help: help, Schema: value.Schema, Read: func(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
		*wants = append(*wants, want(value.Read(r, n)))
	}}
}

func wantCount(name spec.Field, help string) codec.Field[[]spec.Want] {
	return wantOf(name, help, amountValue, func(amount spec.Range) spec.Want {
		return exactOr(amount, spec.WantCount{Field: name, Count: amount.Min}, spec.WantCountRange{Field: name, Range: amount})
	})
}

func wantFlag(name spec.Field, help string) codec.Field[[]spec.Want] {
	return wantOf(name, help, codec.Bool, func(value bool) spec.Want { return spec.WantFlag{Field: name, Value: value} })
}

func wantText(name spec.Field, help string, text codec.Codec[string]) codec.Field[[]spec.Want] {
	return wantOf(name, help, text, func(value string) spec.Want { return spec.WantText{Field: name, Value: value} })
}

// exactOr is exact for an amount that allows one number, and otherwise ranged.
func exactOr(amount spec.Range, exact, ranged spec.Want) spec.Want {
	if amount.Min == amount.Max {
		return exact
	}
	return ranged
}

func readWantImages(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	for _, e := range r.Dictionary(n, "counts by image, such as {v2: 3}") {
		image, amount := codec.Image.Read(r, e.Key), amountValue.Read(r, e.Value)
		*wants = append(*wants, exactOr(amount, spec.WantImage{Image: image, Count: amount.Min}, spec.WantImageRange{Image: image, Range: amount}))
	}
}

func readWantRevisions(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	m, _ := r.Mapping(n, "replicas by revision, such as {1: 0, 2: 3}", func(key string) string {
		if revision, err := codec.ParseWhole(key, 0, math.MaxInt32); err == nil {
			return strconv.FormatInt(revision, 10)
		}
		return key
	})
	for _, e := range m.Entries {
		revision, amount := codec.Ordinal.Read(r, e.Key), amountValue.Read(r, e.Value)
		*wants = append(*wants, exactOr(amount, spec.WantRevision{Revision: revision, Replicas: amount.Min}, spec.WantRevisionRange{Revision: revision, Range: amount}))
	}
}

func readWantScaleWrites(r *codec.Reader, n *yaml.Node, wants *[]spec.Want) {
	items := codec.ListItems(n)
	if len(items) > 0 && yamlfile.Unalias(items[0]).Kind == yaml.ScalarNode {
		items = []*yaml.Node{n}
	}
	writes := spec.WantScaleWrites{}
	for _, item := range items {
		if pair := codec.ListItems(item); len(pair) == 2 {
			writes = append(writes, [2]int{codec.Ordinal.Read(r, pair[0]), codec.Count.Read(r, pair[1])})
		} else {
			r.Fail(item, "a scale write is a pair: [revision, replicas]")
		}
	}
	*wants = append(*wants, writes)
}

// writeWants gives "key: value" for each field, in order of first mention.
func writeWants(wants []spec.Want) (pairs []string) {
	var order []spec.Field
	values := map[spec.Field][]string{}
	for _, want := range wants {
		if part, ok := want.(spec.WantFields); ok {
			pairs = append(pairs, codec.FlowFields(part)...)
			continue
		}
		f, value := writeWant(want)
		if values[f] == nil {
			order = append(order, f)
		}
		values[f] = append(values[f], value)
	}
	return append(pairs, lists.Map(order, func(f spec.Field) string {
		if f == spec.FieldImages || f == spec.FieldRevisions {
			return string(f) + ": " + codec.FlowMap(values[f])
		}
		return string(f) + ": " + values[f][0]
	})...)
}

// writeWant gives a want's field, and its value or one entry of that.
func writeWant(want spec.Want) (spec.Field, string) {
	switch w := want.(type) {
	case spec.WantCount:
		return w.Field, strconv.Itoa(w.Count)
	case spec.WantImage:
		return spec.FieldImages, codec.FlowPair(w.Image, strconv.Itoa(w.Count))
	case spec.WantRevision:
		return spec.FieldRevisions, strconv.Itoa(w.Revision) + ": " + strconv.Itoa(w.Replicas)
	case spec.WantCountRange:
		return w.Field, writeAmount(w.Range)
	case spec.WantImageRange:
		return spec.FieldImages, codec.FlowPair(w.Image, writeAmount(w.Range))
	case spec.WantRevisionRange:
		return spec.FieldRevisions, strconv.Itoa(w.Revision) + ": " + writeAmount(w.Range)
	case spec.WantFlag:
		return w.Field, strconv.FormatBool(w.Value)
	case spec.WantText:
		return w.Field, codec.FlowText(w.Value)
	case spec.WantScaleWrites:
		pairs := lists.Map(w, func(pair [2]int) string { return codec.FlowList(lists.Map(pair[:], strconv.Itoa)) })
		return spec.FieldScaleWrites, codec.FlowList(pairs)
	}
	panic(fmt.Sprintf("format: cannot write a %T", want))
}
