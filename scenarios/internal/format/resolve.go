package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
	"example.com/simrun/scenarios/internal/yamlfile"
)

// quietTime is how long a scenario goes on, by default, after its steps.
const quietTime = time.Minute

// resolver checks the names in a parsed file, and derives the defaults that depend
// on the whole of it.
type resolver struct {
	*reader
	form *scenarioForm

	// known holds every definition of each object, at the start or by a step, under
	// the name that [Ref.String] gives it.
	known map[string][]spec.Object
	// nodes maps each node that ever exists to the sources that it ever has.
	nodes   map[string][]spec.Source
	matched map[targetQuery]error
	// hints is how many more near misses may be sought among the file's own names,
	// which takes time in proportion to the file.
	hints int
}

func (r *reader) resolve(form scenarioForm) (*spec.Scenario, error) {
	x := resolver{reader: r, form: &form, matched: map[targetQuery]error{}, hints: 20}
	s := &spec.Scenario{
		Name: form.name, Description: form.description, File: r.File.Name,
		Seed: form.seed, Runs: form.runs, Choices: form.choices, Images: form.images,
	}
	s.Base, s.Variants = x.variants()
	s.Duration = x.duration()
	x.refuseDuplicates(form.objects)
	x.refuseNamesakes()
	s.Nodes = x.resolveNodes()
	x.index(s.Nodes)
	x.eachDeclared(x.checkPlace)
	x.checkSteps()
	if err := r.Found.Err(); err != nil {
		return nil, err
	}
	x.mergeApplies()
	for _, d := range form.objects {
		if d.object.Ref().Kind != spec.KindNode {
			s.Objects = append(s.Objects, d.object)
		}
	}
	s.Steps = lists.Map(form.steps, func(step stepForm) spec.Step { return step.step() })
	s.Notes = r.manifests.Notes()
	return s, nil
}

func (x *resolver) variants() (base spec.Variant, variants []spec.Variant) {
	base = x.form.base.Variant
	base.Checks = slices.Clone(base.Checks)
	lines := map[string]int{}
	for _, form := range x.form.variants {
		v := form.Variant
		if line, repeated := lines[v.Name]; repeated && form.at.Get("name") != nil {
			x.Fail(form.at.At("name"), "duplicate variant %s, first given on line %d", phrase.Quote(v.Name), line)
		} else {
			lines[v.Name] = form.at.Node.Line
		}
		v.Era, v.Overrides = cmp.Or(v.Era, base.Era), slices.Concat(base.Overrides, v.Overrides)
		if form.at.Get("checks") == nil {
			v.Checks = slices.Clip(base.Checks)
		}
		if form.at.Get("violates") == nil {
			v.Violates = slices.Clip(base.Violates)
		}
		variants = append(variants, v)
	}
	if len(variants) == 0 {
		variants = []spec.Variant{base}
	}
	return base, variants
}

func (x *resolver) duration() time.Duration {
	given := x.form.at.Get("duration")
	if given == nil {
		// One trigger may wait for the end of another's fault, so their times add up.
		var end, triggered time.Duration
		for i := range x.form.steps {
			if s := &x.form.steps[i]; s.trigger.Event == "" {
				end = max(end, s.start+s.span())
			} else {
				end = max(end, s.start)
				triggered = min(triggered+max(s.after, s.trigger.After)+s.span(), codec.MaxDuration)
			}
		}
		return min(end+triggered+quietTime, codec.MaxDuration)
	}
	if _, err := codec.ParseDuration(yamlfile.Unalias(given).Value); err == nil {
		for i := range x.form.steps {
			if s := &x.form.steps[i]; s.start > x.form.duration {
				x.Fail(s.at.At("at"), "the step at %s is past the duration of %s", codec.WriteDuration(s.start), codec.WriteDuration(x.form.duration))
			}
		}
	}
	return x.form.duration
}

// span is how long a step lasts once it fires.
func (s *stepForm) span() time.Duration {
	if s.verb == spec.VerbAlways {
		return s.limit
	}
	if v := findVerb(s.verb); v != nil && v.parameters.Find("for") != nil {
		return s.lasts
	}
	return 0
}

func (x *resolver) refuseDuplicates(objects []declared) {
	first := make(map[spec.Ref]int, len(objects))
	var last *yaml.Node
	for i, d := range objects {
		ref := d.object.Ref()
		if j, repeated := first[ref]; !repeated {
			first[ref] = i
		} else if d.at.Node != last { // one entry may stand for many
			x.failWith(d, "name", "duplicate name %s, first given on line %d%s", ref, objects[j].at.Node.Line, inFile(d, x.File))
			last = d.at.Node
		}
	}
}

// inFile names the scenario's file, for a problem that is reported in another.
func inFile(d declared, file *yamlfile.File) string {
	if d.place.File == nil || d.place.File.Name == file.Name {
		return ""
	}
	return " of " + file.Name
}

// eachDeclared visits every object that exists at the start, then those of the steps.
func (x *resolver) eachDeclared(visit func(d *declared, atStart bool)) {
	for i := range x.form.objects {
		visit(&x.form.objects[i], true)
	}
	for s := range x.form.steps {
		for i := range x.form.steps[s].objects {
			visit(&x.form.steps[s].objects[i], false)
		}
	}
}

func (x *resolver) index(nodes []spec.Node) {
	x.known, x.nodes = map[string][]spec.Object{}, map[string][]spec.Source{}
	add := func(o spec.Object) {
		name := o.Ref().String()
		x.known[name] = append(x.known[name], o)
		if node, ok := o.(spec.Node); ok {
			x.nodes[node.Name] = inOrder(append(x.nodes[node.Name], node.Sources...))
		}
	}
	for _, node := range nodes {
		add(node)
	}
	x.eachDeclared(func(d *declared, _ bool) { add(d.object) })
}

// suggest is hint among the file's own names, while there is time for it.
func (x *resolver) suggest(given string, names func() []string) string {
	x.hints--
	if x.hints < 0 {
		return ""
	}
	return phrase.Hint(given, names())
}

// checkPlace makes sure that the nodes that an object names exist and can run it.
func (x *resolver) checkPlace(d *declared, _ bool) {
	field := "placement"
	pod, isPod := d.object.(spec.Pod)
	if isPod {
		field = "node"
	}
	for _, name := range namedNodes(d.object) {
		sources, exists := x.nodes[name]
		switch source := cmp.Or(pod.Source, spec.SourceAPI); {
		case !exists && !x.partial:
			x.failWith(*d, field, "unknown node %s%s", phrase.Quote(name), x.suggest(name, func() []string { return slices.Sorted(maps.Keys(x.nodes)) }))
		case exists && len(sources) > 0 && !slices.Contains(sources, source):
			x.failWith(*d, field, "%s comes from the source %s, which is not among the sources of node %s", d.object.Ref(), source, phrase.Quote(name))
		}
	}
}

func (x *resolver) checkSteps() {
	for i := range x.form.steps {
		s := &x.form.steps[i]
		x.resolveTrigger(&s.trigger)
		form := findVerb(s.verb)
		if form == nil {
			continue
		}
		switch {
		case s.verb == spec.VerbCreate:
		case s.verb == spec.VerbApply:
			x.refuseDuplicates(s.objects)
		case form.targets != 0:
			s.pattern = x.resolveTarget(s.at.At(string(s.verb)), s.pattern, form.targets)
		case s.of.Kind != "":
			x.resolvePicking(s)
		case s.ref.Name != "":
			x.resolveRef(s.at.At(string(s.verb)), &s.ref)
		}
		if form.check != nil {
			form.check(x, s)
		}
	}
	x.checkSets()
}

// resolveRef makes sure that an object exists at some time. One with no model takes
// its group and its namespace, or its lack of one, from its definition.
func (x *resolver) resolveRef(n *yaml.Node, ref *spec.Ref) {
	name := ref.String()
	if definitions := x.known[name]; definitions != nil {
		*ref = definitions[0].Ref()
		return
	}
	if x.partial || len(x.Processes) > 0 || x.isOrdinalPod(*ref) {
		return
	}
	advice := x.suggest(name, func() []string { return slices.Sorted(maps.Keys(x.known)) })
	if ref.Kind == spec.KindPod && !strings.HasSuffix(advice, "?") && x.known["pod/"+ref.Name] == nil {
		for _, kind := range workloadKinds {
			if owner := (spec.Ref{Kind: kind, Namespace: ref.Namespace, Name: ref.Name}).String(); x.known[owner] != nil {
				advice = "; for one of a workload's pods, write pod with \"of: " + owner + "\""
			}
		}
	}
	x.Fail(n, "unknown object %s%s", phrase.Quote(name), advice)
}
