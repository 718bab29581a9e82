package spec

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/internal/suggest"
)

const (
	apiVersion     = "simrun/v1"
	scenarioKind   = "Scenario"
	defaultVariant = "default"
)

// scenarioForm is a file after parsing, before its names and defaults are resolved.
type scenarioForm struct {
	at                record
	version, kind     string
	name, description string
	seed              uint64
	runs              int
	duration          time.Duration
	choices           []int
	base              variantForm
	variants          []variantForm
	images            []Image
	inventory
	steps []stepForm
}

// variantForm is a variant before the top level is folded in.
type variantForm struct {
	Variant
	at record
}

var blankScenario = scenarioForm{
	seed: 1, runs: 1,
	base: variantForm{Variant: Variant{Name: defaultVariant, Era: Modern, Checks: Invariants()}},
}

var invariantsValue = setOf(scalarValue("an invariant", anyOf(enumOf(KnownInvariants()), matching("^"+userPrefix+".")),
	ParseInvariant, func(i Invariant) string { return flowText(string(i)) }))

// modeFields say how to run, at the top level and in a variant.
var modeFields = table[Variant]{
	bind("era", "The point in upstream's history that is modelled",
		scalarValue("an era", enumOf(Eras()), ParseEra, func(e Era) string { return string(e) }), func(v *Variant) *Era { return &v.Era }),
	bind("settings", "Settings that override the era", overridesValue("setting", settingAliases()),
		func(v *Variant) *[]Override { return &v.Overrides }),
	bind("checks", "The invariants to check", invariantsValue, func(v *Variant) *[]Invariant { return &v.Checks }),
	bind("violates", "The invariants that are meant to break", invariantsValue, func(v *Variant) *[]Invariant { return &v.Violates }),
}

var variantFields = slices.Concat(table[Variant]{
	bind("name", "Shown in results and reports", textValue, func(v *Variant) *string { return &v.Name }).needed(),
}, modeFields)

var variantValue = codec[variantForm]{schema: defined("variant"), read: func(r *yamlReader, n *yaml.Node) (v variantForm) {
	var ok bool
	if v.at, ok = r.keywords(n, "a variant such as {name: old, era: before-2994}"); ok {
		variantFields.read(r, v.at, "a variant", &v.Variant)
	}
	return v
}}

// headFields are the top level's fields that fit on a line.
var headFields = slices.Concat(table[scenarioForm]{
	bind("apiVersion", "The format's version", keywordValue("apiVersion", apiVersion), func(s *scenarioForm) *string { return &s.version }).needed(),
	bind("kind", "What the file holds", keywordValue("kind", scenarioKind), func(s *scenarioForm) *string { return &s.kind }).needed(),
	bind("name", "Shown in results and reports", textValue, func(s *scenarioForm) *string { return &s.name }),
	bind("description", "The story, in a sentence or two", textValue, func(s *scenarioForm) *string { return &s.description }).
		writing(func(s *scenarioForm) string { return paragraph(s.description) }),
	bind("duration", "Simulated time in which steps happen", durationValue, func(s *scenarioForm) *time.Duration { return &s.duration }),
	bind("seed", "The first run's seed", seedValue, func(s *scenarioForm) *uint64 { return &s.seed }),
	bind("runs", "How many seeds each variant runs with", wholeValue(1, maxRuns), func(s *scenarioForm) *int { return &s.runs }),
	bind("choices", "The one ordering to run, as a systematic search found it", listOf(countValue), func(s *scenarioForm) *[]int { return &s.choices }),
}, within(modeFields, func(s *scenarioForm) *Variant { return &s.base.Variant }))

var scenarioFields = slices.Concat(headFields, table[scenarioForm]{
	bind("images", "Start, ready and stop times by image", codec[[]Image]{schema: mappingOf(imageTimes.schema), read: readImages},
		func(s *scenarioForm) *[]Image { return &s.images }),
	{name: "steps", help: "Actions, faults and expectations", schema: oneOrMany(defined("step")),
		read: func(_ *yamlReader, n *yaml.Node, s *scenarioForm) { s.steps = s.reader.readSteps(n) }},
	bind("variants", "The same story run several ways", listOf(variantValue), func(s *scenarioForm) *[]variantForm { return &s.variants }),
}, within(inventoryFields, func(s *scenarioForm) *inventory { return &s.inventory }))

// extensionPrefix starts the top-level keys that only hold anchors.
const extensionPrefix = "x-"

func (r *reader) readScenario(root *yaml.Node) scenarioForm {
	form := blankScenario
	form.reader, form.name = r, r.defaultName()
	form.at, _ = r.keywords(root, "a scenario")
	form.at.entries = slices.DeleteFunc(form.at.entries, func(e keyed) bool { return strings.HasPrefix(strings.ToLower(e.name), extensionPrefix) })
	for _, e := range form.at.entries {
		if scenarioFields.find(e.name) == nil {
			meant, _ := suggest.Related(e.name, scenarioFields.names())
			r.partial = r.partial || meant == "steps" || inventoryFields.find(meant) != nil
		}
	}
	scenarioFields.read(r.yamlReader, form.at, "a scenario", &form)
	return form
}

// settingAlias is a key under which a mapping gives a setting.
type settingAlias struct{ key, setting string }

func settingAliases() []settingAlias {
	return mapped(settingTable, func(s *Setting) settingAlias { return settingAlias{s.Key, s.Key} })
}

var imageTimes = overridesValue("time of an image", []settingAlias{{"start", "podStart"}, {"ready", "podReady"}, {"stop", "podStop"}})

func overridesValue(what string, aliases []settingAlias) codec[[]Override] {
	keys := mapped(aliases, func(a settingAlias) string { return a.key })
	schema, settings, keyOf := closedObject(), map[string]*Setting{}, map[string]string{}
	for _, a := range aliases {
		settings[a.key], _ = findSetting(a.setting)
		schema.Properties[a.key], keyOf[a.setting] = settingSchema(settings[a.key]), a.key
	}
	read := func(r *yamlReader, n *yaml.Node) (list []Override) {
		m, _ := r.keywords(n, "a mapping of "+keys[0]+" and the like")
		for _, e := range m.entries {
			key, err := parseKeyword(what, e.name, keys)
			if !r.check(e.key, err) {
				continue
			}
			if text, ok := r.scalar(e.value, "a value for "+key); ok {
				if o, err := settings[key].parse(text); r.check(e.value, err) {
					list = append(list, o)
				}
			}
		}
		return list
	}
	write := func(list []Override) string {
		var pairs []string
		for i, o := range list {
			if !slices.ContainsFunc(list[i+1:], func(later Override) bool { return later.setting == o.setting }) {
				pairs = append(pairs, keyOf[o.Key()]+": "+o.value)
			}
		}
		return flowMap(pairs)
	}
	return codec[[]Override]{schema: schema, read: read, write: write}
}

func readImages(r *yamlReader, n *yaml.Node) []Image {
	return mapped(r.dictionary(n, "images such as {v2: {ready: never}}"), func(e keyed) Image {
		image := Image{Name: imageValue.read(r, e.key)}
		if !isNull(e.value) {
			image.Overrides = imageTimes.read(r, e.value)
		}
		return image
	})
}
