package format

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// lineWidth is where a description or a comment wraps, and a step takes several lines.
const lineWidth = 110

// Marshal writes a scenario as a tidy file that parses to an equal one. header and
// stepComments become comments, and may hold any text.
func Marshal(s *spec.Scenario, header string, stepComments []string) []byte {
	w := writer{sources: sourcesOf(s)}
	w.comment("", header)
	base := w.head(s)
	w.images(s.Images)
	if len(s.Nodes) == 0 {
		w.line("nodes: []")
	}
	w.list("nodes", w.nodes(s.Nodes))
	for _, section := range w.sections(s.Objects) {
		w.list(section.key, section.items)
	}
	w.steps(s.Steps, stepComments)
	w.variants(base, s.Variants)
	return w.Bytes()
}

type writer struct {
	bytes.Buffer
	sources sourcesByNode
}

func sourcesOf(s *spec.Scenario) sourcesByNode {
	named := sourcesByNode{}
	for _, o := range s.Objects {
		named.add(o)
	}
	for _, step := range s.Steps {
		for _, d := range stepFormOf(step.Action).objects {
			named.add(d.object)
		}
	}
	return named
}

func (w *writer) line(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
	w.WriteByte('\n')
}

func (w *writer) list(key string, items []string) {
	if len(items) > 0 {
		w.line(key, ":")
	}
	for _, item := range items {
		w.line("  - ", item)
	}
}

func (w *writer) comment(indent, text string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		for _, part := range wrap(phrase.Printable(strings.TrimRight(line, " \r\n")), lineWidth-len(indent)-2) {
			w.line(indent, strings.TrimSpace("# "+part))
		}
	}
}

// wrap breaks text at spaces into lines that fit, where its words allow.
func wrap(text string, width int) (lines []string) {
	for len(text) > width {
		at := strings.LastIndexByte(text[:width+1], ' ')
		if at <= 0 {
			break
		}
		lines, text = append(lines, text[:at]), text[at+1:]
	}
	return append(lines, text)
}

// paragraph is codec.FlowText, or a folded block for ordinary prose.
func paragraph(text string) string {
	flow := codec.FlowText(text)
	if flow == text && len(text) < lineWidth-20 || text == "" || phrase.Printable(text) != text || strings.Join(strings.Fields(text), " ") != text {
		return flow
	}
	return ">-\n  " + strings.Join(wrap(text, lineWidth-2), "\n  ")
}

// head writes the one-line fields, and returns the variant that they describe.
func (w *writer) head(s *spec.Scenario) spec.Variant {
	base := s.Base
	base.Name, base.Era = defaultVariant, cmp.Or(base.Era, spec.Modern)
	for _, v := range s.Variants {
		// A variant can add to the top level's settings, but not take from them.
		if len(v.Overrides) < len(base.Overrides) || !slices.Equal(v.Overrides[:len(base.Overrides)], base.Overrides) {
			base.Overrides = nil
		}
	}
	form := scenarioForm{
		version: apiVersion, kind: scenarioKind, name: s.Name, description: s.Description, duration: s.Duration,
		seed: s.Seed, runs: max(s.Runs, 1), choices: s.Choices, base: variantForm{Variant: base},
	}
	unsaid := blankScenario
	unsaid.name, unsaid.duration = s.Name+".", spec.Never // no value is like these, so both are written
	for _, pair := range headFields.Write(&form, &unsaid) {
		w.line(pair)
	}
	return base
}

func (w *writer) images(images []spec.Image) {
	if len(images) > 0 {
		w.line("images:")
	}
	for _, image := range images {
		if key, times := codec.FlowText(image.Name), writeImage(image); len(key) > codec.MaxPlainKey {
			w.line("  ? ", key, "\n  : ", times)
		} else {
			w.line("  ", key, ": ", times)
		}
	}
}

func (w *writer) variants(base spec.Variant, variants []spec.Variant) {
	inherited := base
	inherited.Overrides = nil
	items := lists.Map(variants, func(v spec.Variant) string {
		v.Era, v.Overrides = cmp.Or(v.Era, spec.Modern), v.Overrides[len(base.Overrides):]
		return codec.FlowMap(variantFields.Write(&v, &inherited))
	})
	if !slices.Equal(items, []string{"{name: " + defaultVariant + "}"}) {
		w.list("variants", items)
	}
}

// form is formOf, without the sources that a node's pods imply.
func (w *writer) form(object spec.Object) objectForm {
	form := formOf(object)
	if form.kind == nodeKind && slices.Equal(form.sources, w.sources.implied(form.name)) {
		form.sources = nil
	}
	return form
}

// nodes folds NAME-1, NAME-2 and so on into one item where they are alike.
func (w *writer) nodes(nodes []spec.Node) (items []string) {
	for len(nodes) > 0 {
		form, run := w.form(nodes[0]), 1
		if stem, numbered := strings.CutSuffix(form.name, "-1"); numbered && stem != "" && stem == strings.TrimSpace(stem) {
			for run < len(nodes) && nodes[run].Name == stem+"-"+strconv.Itoa(run+1) && w.alike(nodes[0], form.sources, nodes[run]) {
				run++
			}
			if run > 1 {
				form.name, form.count = stem, run
			}
		}
		items, nodes = append(items, codec.FlowMap(nodeKind.listed.Write(&form, &blankObject))), nodes[run:]
	}
	return items
}

// alike reports whether the item that gives a, with these sources, would also give b.
func (w *writer) alike(a spec.Node, sources []spec.Source, b spec.Node) bool {
	if sources == nil {
		sources = w.sources.implied(b.Name)
	}
	return slices.Equal(sources, b.Sources) && maps.Equal(a.Labels, b.Labels) && slices.Equal(a.Taints, b.Taints) &&
		a.Capacity == b.Capacity && a.MaxPods == b.MaxPods && a.Unschedulable == b.Unschedulable
}

// section is one list of objects.
type section struct {
	key   string
	items []string
}

// sections lists objects by kind or, if that would change their order, all together.
func (w *writer) sections(objects []spec.Object) (sections []section) {
	for _, o := range objects {
		key := listKey(o)
		if last := len(sections) - 1; last < 0 || sections[last].key != key {
			if slices.ContainsFunc(sections, func(s section) bool { return s.key == key }) {
				return []section{{"objects", lists.Map(objects, func(o spec.Object) string { return w.object(o, "kind: "+string(o.Ref().Kind)) })}}
			}
			sections = append(sections, section{key: key})
		}
		last := &sections[len(sections)-1]
		last.items = append(last.items, w.object(o))
	}
	return sections
}

// listKey is the list that an object belongs in. Manifests go under "objects", where
// each is read alone and keeps its place.
func listKey(o spec.Object) string {
	if kind := kindFormOf(o.Ref().Kind); kind != nil && spec.ManifestOf(o) == nil {
		return kind.list
	}
	return "objects"
}

func (w *writer) object(o spec.Object, first ...string) string {
	if manifest := spec.ManifestOf(o); manifest != nil {
		return codec.FlowMap(codec.FlowFields(manifest))
	}
	if ref := o.Ref(); !isModelled(ref.Kind) {
		// Only a manifest can give such an object, as reading this will say.
		return codec.FlowMap([]string{"kind: " + codec.FlowText(string(ref.Kind)), "name: " + codec.FlowText(ref.Name)})
	}
	form := w.form(o)
	return codec.FlowMap(append(first, form.kind.listed.Write(&form, &blankObject)...))
}

func (w *writer) steps(steps []spec.Step, comments []string) {
	if len(steps) > 0 {
		w.line("steps:")
	}
	for i, step := range steps {
		if i < len(comments) {
			w.comment("  ", comments[i])
		}
		pairs := append(timingPairs(step), w.actionPairs(stepFormOf(step.Action))...)
		if flow := codec.FlowMap(pairs); len(flow)+len("  - ") <= lineWidth {
			w.line("  - ", flow)
		} else {
			w.line("  - ", strings.Join(pairs, "\n    "))
		}
	}
}

func timingPairs(step spec.Step) (pairs []string) {
	if step.When == nil || step.At > 0 {
		pairs = append(pairs, "at: "+codec.WriteDuration(step.At))
	}
	if step.When == nil {
		return pairs
	}
	trigger := *step.When
	trigger.Nth, trigger.After = max(trigger.Nth, 1), 0
	pairs = append(pairs, "when: "+codec.FlowMap(triggerFields.Write(&trigger, &blankTrigger)))
	if step.When.After > 0 {
		pairs = append(pairs, "after: "+codec.WriteDuration(step.When.After))
	}
	return pairs
}

func (w *writer) actionPairs(s stepForm) []string {
	form, target := findVerb(s.verb), writeRef(s.ref)
	pairs := form.parameters.Write(&s, &blankStep)
	switch {
	case form.targets != 0:
		target = patternValue.Write(s.pattern)
	case s.of != spec.Ref{}:
		target = string(spec.KindPod)
	case s.verb == spec.VerbApply:
		sections := w.sections(lists.Map(s.objects, func(d declared) spec.Object { return d.object }))
		target = codec.FlowMap(lists.Map(sections, func(s section) string { return s.key + ": " + codec.FlowList(s.items) }))
	case s.verb == spec.VerbCreate && spec.ManifestOf(s.objects[0].object) != nil:
		target = w.object(s.objects[0].object)
	case s.verb == spec.VerbCreate && isModelled(s.ref.Kind):
		object := w.form(s.objects[0].object)
		object.namespace = spec.DefaultNamespace // the target gives it
		pairs = object.kind.created.Write(&object, &blankObject)
	}
	return slices.Concat([]string{string(s.verb) + ": " + target}, pairs, writeChanges(s.ref.Kind, s.changes), writeWants(s.wants))
}
