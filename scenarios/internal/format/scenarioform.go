package format

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

const (
	apiVersion     = "simrun/v1"
	scenarioKind   = "Scenario"
	defaultVariant = "default"
)

// scenarioForm is a file after parsing, before its names and defaults are resolved.
type scenarioForm struct {
	at                codec.Record
	version, kind     string
	name, description string
	seed              uint64
	runs              int
	duration          time.Duration
	choices           []int
	base              variantForm
	variants          []variantForm
	images            []spec.Image
	inventory
	steps []stepForm
}

// variantForm is a variant before the top level is folded in.
type variantForm struct {
	spec.Variant
	at codec.Record
}

var blankScenario = scenarioForm{
	seed: 1, runs: 1,
	base: variantForm{Variant: spec.Variant{Name: defaultVariant, Era: spec.Modern, Checks: spec.Invariants()}},
}

var invariantsValue = codec.SetOf(codec.Scalar("an invariant", codec.AnyOf(codec.EnumOf(spec.KnownInvariants()), codec.Matching("^"+spec.UserPrefix+".")),
	spec.ParseInvariant, func(i spec.Invariant) string { return codec.FlowText(string(i)) }))

// An editor takes a release without quotes for a number. The reader has its text, so 1.40
// would not be 1.4.
var eraValue = codec.Scalar("an era",
	codec.AnyOf(append(lists.Map(spec.Releases(), func(e spec.Era) *codec.Schema { return &codec.Schema{Const: json.Number(e)} }),
		codec.EnumOf(slices.Concat(spec.Eras(), spec.Releases(), []spec.Era{spec.LatestWord})), codec.Matching(spec.ReleasePattern))...),
	spec.ParseEra, func(e spec.Era) string { return codec.FlowText(string(e)) })

// modeFields say how to run, at the top level and in a variant.
var modeFields = codec.Table[spec.Variant]{
	codec.Bind("era", "The release, or the point in upstream's history, that is played", eraValue, func(v *spec.Variant) *spec.Era { return &v.Era }),
	codec.Bind("settings", "Settings that override the era", overridesValue,
		func(v *spec.Variant) *[]spec.Override { return &v.Overrides }),
	codec.Bind("checks", "The invariants to check", checksValue, func(v *spec.Variant) *[]spec.Invariant { return &v.Checks }),
	codec.Bind("violates", "The invariants that are meant to break", invariantsValue, func(v *spec.Variant) *[]spec.Invariant { return &v.Violates }),
}

var variantFields = slices.Concat(codec.Table[spec.Variant]{
	codec.Bind("name", "Shown in results and reports", codec.Text, func(v *spec.Variant) *string { return &v.Name }).Needed(),
}, modeFields)

var variantValue = codec.Codec[variantForm]{Schema: codec.Defined("variant"), Read: func(r *codec.Reader, n *yaml.Node) (v variantForm) {
	var ok bool
	if v.at, ok = r.Keywords(n, "a variant such as {name: old, era: before-2994}"); ok {
		variantFields.Read(r, v.at, "a variant", &v.Variant)
	}
	return v
}}

// headFields are the top level's fields that fit on a line.
var headFields = slices.Concat(codec.Table[scenarioForm]{
	codec.Bind("apiVersion", "The format's version", codec.Keyword("apiVersion", apiVersion), func(s *scenarioForm) *string { return &s.version }).Needed(),
	codec.Bind("kind", "What the file holds", codec.Keyword("kind", scenarioKind), func(s *scenarioForm) *string { return &s.kind }).Needed(),
	codec.Bind("name", "Shown in results and reports", codec.Text, func(s *scenarioForm) *string { return &s.name }),
	codec.Bind("description", "The story, in a sentence or two", codec.Text, func(s *scenarioForm) *string { return &s.description }).
		Writing(func(s *scenarioForm) string { return paragraph(s.description) }),
	codec.Bind("duration", "Simulated time in which steps happen", codec.Duration, func(s *scenarioForm) *time.Duration { return &s.duration }),
	codec.Bind("seed", "The first run's seed", codec.Seed, func(s *scenarioForm) *uint64 { return &s.seed }),
	codec.Bind("runs", "How many seeds each variant runs with", codec.Whole(1, maxRuns), func(s *scenarioForm) *int { return &s.runs }),
	codec.Bind("choices", "The one ordering to run, as a systematic search found it", codec.ListOf(codec.Count), func(s *scenarioForm) *[]int { return &s.choices }),
}, codec.Within(modeFields, func(s *scenarioForm) *spec.Variant { return &s.base.Variant }))

var scenarioFields = slices.Concat(headFields, codec.Table[scenarioForm]{
	codec.Bind("images", "How the containers of each image behave", imagesValue,
		func(s *scenarioForm) *[]spec.Image { return &s.images }),
	{Name: "steps", Help: "Actions, faults and expectations", Schema: codec.OneOrMany(codec.Defined("step")),
		Read: func(_ *codec.Reader, n *yaml.Node, s *scenarioForm) { s.steps = s.reader.readSteps(n) }},
	codec.Bind("variants", "The same story run several ways", codec.ListOf(variantValue), func(s *scenarioForm) *[]variantForm { return &s.variants }),
}, codec.Within(inventoryFields, func(s *scenarioForm) *inventory { return &s.inventory }))

// extensionPrefix starts the top-level keys that only hold anchors.
const extensionPrefix = "x-"

func (r *reader) readScenario(root *yaml.Node) scenarioForm {
	form := blankScenario
	form.reader, form.name = r, r.defaultName()
	form.at, _ = r.Keywords(root, "a scenario")
	form.at.Entries = slices.DeleteFunc(form.at.Entries, func(e codec.Entry) bool { return strings.HasPrefix(strings.ToLower(e.Name), extensionPrefix) })
	for _, e := range form.at.Entries {
		if scenarioFields.Find(e.Name) == nil {
			meant, _ := suggest.Related(e.Name, scenarioFields.Names())
			r.partial = r.partial || meant == "steps" || inventoryFields.Find(meant) != nil
		}
	}
	scenarioFields.Read(r.Reader, form.at, "a scenario", &form)
	return form
}

var overridesValue = func() codec.Codec[[]spec.Override] {
	schema := codec.ClosedObject()
	for _, s := range spec.AllSettings() {
		schema.Properties[s.Key] = settingSchema(&s)
	}
	return codec.Codec[[]spec.Override]{Schema: schema, Read: readOverrides, Write: writeOverrides}
}()

func readOverrides(r *codec.Reader, n *yaml.Node) (list []spec.Override) {
	keys := lists.Map(spec.AllSettings(), func(s spec.Setting) string { return s.Key })
	m, _ := r.Keywords(n, "a mapping of "+keys[0]+" and the like")
	for _, e := range m.Entries {
		key, err := phrase.ParseKeyword("setting", e.Name, keys)
		if err != nil {
			r.Check(e.Key, err)
			continue
		}
		text, ok := r.Scalar(e.Value, "a value for "+key)
		if !ok {
			continue
		}
		o, err := spec.ParseOverride(key, text)
		r.Check(e.Value, err)
		if err == nil {
			list = append(list, o)
		}
	}
	return list
}

func writeOverrides(list []spec.Override) string {
	return codec.FlowMap(lists.Map(inForce(list), func(o spec.Override) string { return o.Key() + ": " + o.Value() }))
}

// inForce leaves out the overrides that later ones replace.
func inForce(list []spec.Override) (last []spec.Override) {
	for i, o := range list {
		if !slices.ContainsFunc(list[i+1:], func(later spec.Override) bool { return later.Key() == o.Key() }) {
			last = append(last, o)
		}
	}
	return last
}
