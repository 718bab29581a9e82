package spec

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// lineWidth is where a description or a comment wraps, and a step takes several lines.
const lineWidth = 110

// Marshal writes a scenario as a tidy file that needs no other. Parsing it gives an
// equal scenario, apart from File, Notes, each step's Line and each [Apply]'s Path.
//
// Defaults are left out, but for the duration and the nodes. An object is written in
// simrun's own form unless it has a [Manifest], which then stands for it.
func Marshal(s *Scenario) []byte { return MarshalCommented(s, "", nil) }

// MarshalCommented is [Marshal] with a comment at the top of the file, and one above
// each step that has an entry in stepComments. Comments may hold any text.
func MarshalCommented(s *Scenario, header string, stepComments []string) []byte {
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

func sourcesOf(s *Scenario) sourcesByNode {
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
		for _, part := range wrap(printable(strings.TrimRight(line, " \r\n")), lineWidth-len(indent)-2) {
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

// paragraph is flowText, or a folded block for ordinary prose.
func paragraph(text string) string {
	flow := flowText(text)
	if flow == text && len(text) < lineWidth-20 || text == "" || printable(text) != text || strings.Join(strings.Fields(text), " ") != text {
		return flow
	}
	return ">-\n  " + strings.Join(wrap(text, lineWidth-2), "\n  ")
}

// head writes the one-line fields, and returns the variant that they describe.
func (w *writer) head(s *Scenario) Variant {
	base := s.Base
	base.Name, base.Era = defaultVariant, cmp.Or(base.Era, Modern)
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
	unsaid.name, unsaid.duration = s.Name+".", Never // no value is like these, so both are written
	for _, pair := range headFields.write(&form, &unsaid) {
		w.line(pair)
	}
	return base
}

func (w *writer) images(images []Image) {
	if len(images) > 0 {
		w.line("images:")
	}
	for _, image := range images {
		if key, times := flowText(image.Name), imageTimes.write(image.Overrides); len(key) > maxPlainKey {
			w.line("  ? ", key, "\n  : ", times)
		} else {
			w.line("  ", key, ": ", times)
		}
	}
}

func (w *writer) variants(base Variant, variants []Variant) {
	inherited := base
	inherited.Overrides = nil
	items := mapped(variants, func(v Variant) string {
		v.Era, v.Overrides = cmp.Or(v.Era, Modern), v.Overrides[len(base.Overrides):]
		return flowMap(variantFields.write(&v, &inherited))
	})
	if !slices.Equal(items, []string{"{name: " + defaultVariant + "}"}) {
		w.list("variants", items)
	}
}

// form is formOf, without the sources that a node's pods imply.
func (w *writer) form(object Object) objectForm {
	form := formOf(object)
	if form.kind == nodeKind && slices.Equal(form.sources, w.sources.implied(form.name)) {
		form.sources = nil
	}
	return form
}

// nodes folds NAME-1, NAME-2 and so on into one item where they are alike.
func (w *writer) nodes(nodes []Node) (items []string) {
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
		items, nodes = append(items, flowMap(nodeKind.listed.write(&form, &blankObject))), nodes[run:]
	}
	return items
}

// alike reports whether the item that gives a, with these sources, would also give b.
func (w *writer) alike(a Node, sources []Source, b Node) bool {
	if sources == nil {
		sources = w.sources.implied(b.Name)
	}
	return slices.Equal(sources, b.Sources) && maps.Equal(a.Labels, b.Labels) &&
		a.Capacity == b.Capacity && a.MaxPods == b.MaxPods && a.Unschedulable == b.Unschedulable
}

// section is one list of objects.
type section struct {
	key   string
	items []string
}

// sections lists objects by kind or, if that would change their order, all together.
func (w *writer) sections(objects []Object) (sections []section) {
	for _, o := range objects {
		key := listKey(o)
		if last := len(sections) - 1; last < 0 || sections[last].key != key {
			if slices.ContainsFunc(sections, func(s section) bool { return s.key == key }) {
				return []section{{"objects", mapped(objects, func(o Object) string { return w.object(o, "kind: "+string(o.Ref().Kind)) })}}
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
func listKey(o Object) string {
	if kind := o.Ref().Kind.form(); kind != nil && o.kept() == nil {
		return kind.list
	}
	return "objects"
}

func (w *writer) object(o Object, first ...string) string {
	if manifest := o.kept(); manifest != nil {
		return flowMap(flowFields(manifest))
	}
	form := w.form(o)
	return flowMap(append(first, form.kind.listed.write(&form, &blankObject)...))
}

func (w *writer) steps(steps []Step, comments []string) {
	if len(steps) > 0 {
		w.line("steps:")
	}
	for i, step := range steps {
		if i < len(comments) {
			w.comment("  ", comments[i])
		}
		pairs := append(timingPairs(step), w.actionPairs(stepFormOf(step.Action))...)
		if flow := flowMap(pairs); len(flow)+len("  - ") <= lineWidth {
			w.line("  - ", flow)
		} else {
			w.line("  - ", strings.Join(pairs, "\n    "))
		}
	}
}

func timingPairs(step Step) (pairs []string) {
	if step.When == nil || step.At > 0 {
		pairs = append(pairs, "at: "+FormatDuration(step.At))
	}
	if step.When == nil {
		return pairs
	}
	trigger := *step.When
	trigger.Nth, trigger.After = max(trigger.Nth, 1), 0
	pairs = append(pairs, "when: "+flowMap(triggerFields.write(&trigger, &blankTrigger)))
	if step.When.After > 0 {
		pairs = append(pairs, "after: "+FormatDuration(step.When.After))
	}
	return pairs
}

func (w *writer) actionPairs(s stepForm) []string {
	form, target := findVerb(s.verb), writeRef(s.ref)
	pairs := form.parameters.write(&s, &blankStep)
	switch {
	case form.targets != 0:
		target = patternValue.write(s.pattern)
	case s.of != Ref{}:
		target = string(KindPod)
	case s.verb == VerbApply:
		sections := w.sections(mapped(s.objects, func(d declared) Object { return d.object }))
		target = flowMap(mapped(sections, func(s section) string { return s.key + ": " + flowList(s.items) }))
	case s.verb == VerbCreate && s.objects[0].object.kept() != nil:
		target = w.object(s.objects[0].object)
	case s.verb == VerbCreate:
		object := w.form(s.objects[0].object)
		object.namespace = DefaultNamespace // the target gives it
		pairs = object.kind.created.write(&object, &blankObject)
	}
	return slices.Concat([]string{string(s.verb) + ": " + target}, pairs, writeChanges(s.changes), writeWants(s.wants))
}
