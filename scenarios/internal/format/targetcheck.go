package format

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

// targetClass is a set of the sorts of thing that a pattern can name.
type targetClass uint8

const (
	processTarget targetClass = 1 << iota
	workerTarget
	feedTarget
	serverTarget
	eventTarget // named only by events: the scenario, and a kubelet's gate
	nodeTarget

	anyTarget = processTarget | workerTarget | feedTarget | serverTarget | eventTarget
)

func (c targetClass) String() string {
	var names []string
	for i, name := range []string{"a process", "a worker", "a feed", spec.APIServer, "a name in events"} {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return phrase.Either(names)
}

type targetQuery struct {
	pattern spec.Pattern
	class   targetClass
}

const kubeletPart, operatorPart, loopPart, workersPart = "kubelet", "operator", "loop", "workers"

// controlPlane maps the targets that every scenario has to their classes.
var controlPlane = func() map[string]targetClass {
	targets := map[string]targetClass{spec.APIServer: serverTarget, "scenario": eventTarget}
	for _, process := range spec.Processes {
		for _, name := range []string{process.Name, cmp.Or(process.PartOf, process.Name)} {
			targets[name], targets[name+"/"+workersPart] = processTarget, workerTarget
			for _, resource := range process.Feeds {
				targets[name+"/"+string(resource)] = feedTarget
			}
		}
	}
	return targets
}()

// targets yields the names that a pattern might match, in no order. An empty
// pattern stands for all.
func (x *resolver) targets(p spec.Pattern) iter.Seq2[string, targetClass] {
	parts := strings.Split(string(p), "/")
	return func(yield func(string, targetClass) bool) {
		for name, class := range controlPlane { //maporder:ok callers sort, or only ask whether any matches
			if !yield(name, class) {
				return
			}
		}
		for _, process := range x.Processes {
			feed := process + "/" + parts[len(parts)-1] // any resource will do
			if !yield(process, processTarget) || !yield(process+"/"+workersPart, workerTarget) ||
				!strings.HasSuffix(feed, "/") && !strings.HasSuffix(feed, "/"+workersPart) && !yield(feed, feedTarget) {
				return
			}
		}
		for node, sources := range x.nodesNamedBy(p) {
			kubelet := kubeletPart + "/" + node
			if !yield(kubelet, processTarget) || !yield(kubelet+"/"+loopPart, workerTarget) || !yield(kubelet+"/gate", eventTarget) {
				return
			}
			if slices.Contains(sources, spec.SourceAPI) && !yield(kubelet+"/"+string(spec.Nodes), feedTarget) {
				return
			}
			for _, source := range sources {
				if !yield(kubelet+"/"+string(source), feedTarget) {
					return
				}
			}
		}
	}
}

// nodesNamedBy yields the nodes whose kubelets a pattern reaches, with their sources.
func (x *resolver) nodesNamedBy(p spec.Pattern) iter.Seq2[string, []spec.Source] {
	first, rest, _ := strings.Cut(string(p), "/")
	part, _, _ := strings.Cut(rest, "/")
	return func(yield func(string, []spec.Source) bool) {
		switch sources, exists := x.nodes[part]; {
		case p == "":
			maps.All(x.nodes)(yield) //maporder:ok callers sort, or only ask whether any matches
		case !spec.Pattern(first).Match(kubeletPart):
		case exists:
			yield(part, sources)
		case strings.Contains(part, "*"):
			for node, sources := range x.nodes { //maporder:ok as above
				if spec.Pattern(part).Match(node) && !yield(node, sources) {
					return
				}
			}
		}
	}
}

// lowerKeywords puts all but the users' own names in a target into lower case, and
// gives a resource its plural name.
func lowerKeywords(p spec.Pattern) spec.Pattern {
	parts := lists.Map(strings.Split(string(p), "/"), strings.TrimSpace)
	parts[0] = strings.ToLower(parts[0])
	_, isProcess := controlPlane[parts[0]]
	if last := len(parts) - 1; last == 2 || last == 1 && isProcess {
		parts[last] = string(spelledResource(parts[last]))
	}
	return spec.Pattern(strings.Join(parts, "/"))
}

// resolveTarget makes sure that a pattern matches something of the class.
func (x *resolver) resolveTarget(n *yaml.Node, p spec.Pattern, class targetClass) spec.Pattern {
	if class == nodeTarget {
		return x.resolveNodePattern(n, p)
	}
	query := targetQuery{lowerKeywords(p), class}
	err, asked := x.matched[query]
	if !asked {
		err = x.matchTarget(query)
		x.matched[query] = err
	}
	x.Check(n, err)
	return query.pattern
}

// resolveNodePattern makes sure that a pattern is node/NAME, and matches a node.
func (x *resolver) resolveNodePattern(n *yaml.Node, p spec.Pattern) spec.Pattern {
	kind, name, _ := strings.Cut(string(p), "/")
	ref := nodeRef(strings.TrimSpace(name))
	switch {
	case spelledKind(kind) != nodeKind || ref.Name == "":
		x.Fail(n, "%s is not a node: write node/NAME, in which * matches any text", phrase.Quote(string(p)))
	case !strings.Contains(name, "*"):
		x.resolveRef(n, &ref)
	case !x.partial:
		x.resolveNodeGlob(n, spec.Pattern(ref.Name))
	}
	return spec.Pattern(ref.String())
}

func (x *resolver) resolveNodeGlob(n *yaml.Node, name spec.Pattern) {
	query := targetQuery{name, nodeTarget}
	err, asked := x.matched[query]
	if !asked {
		err = fmt.Errorf("no node matches %s", phrase.Quote(string(name)))
		for node := range x.nodes { //maporder:ok any one will do
			if name.Match(node) {
				err = nil
				break
			}
		}
		x.matched[query] = err
	}
	x.Check(n, err)
}

func (x *resolver) matchTarget(q targetQuery) error {
	// A glob restarts processes, and leaves the API server alone.
	if q.class == processTarget|serverTarget && q.pattern != spec.APIServer {
		q.class = processTarget
	}
	var others targetClass
	for name, class := range x.targets(q.pattern) {
		if q.pattern.Match(name) {
			if class&q.class != 0 {
				return nil
			}
			others |= class
		}
	}
	text := string(q.pattern)
	switch first, _, _ := strings.Cut(text, "/"); {
	case first == operatorPart && len(x.Processes) == 0:
		return fmt.Errorf("%s is a user's operator, which %s", phrase.Quote(text), needsGoTest)
	case first == kubeletPart && x.partial && others == 0:
		return nil
	}
	advice := x.suggest(text, func() []string { return x.alternatives(q) })
	if others != 0 {
		return errors.New(phrase.Quote(text) + " is " + others.String() + ", and this needs " + q.class.String() + advice)
	}
	return errors.New("unknown target " + phrase.Quote(text) + advice)
}

// alternatives lists the targets of the class; only those under the pattern, if any are.
func (x *resolver) alternatives(q targetQuery) []string {
	all := maps.Collect(x.targets(""))
	maps.DeleteFunc(all, func(_ string, class targetClass) bool { return class&q.class == 0 })
	names := slices.Sorted(maps.Keys(all))
	if under := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !(q.pattern + "/*").Match(name) }); len(under) > 0 {
		return under
	}
	return names
}

// resolveTrigger spells a trigger's patterns as events do, and refuses those that no
// event can match.
func (x *resolver) resolveTrigger(t *triggerForm) {
	if t.Actor != "" {
		t.Actor = x.resolveTarget(t.at.At("actor"), t.Actor, anyTarget)
	}
	if t.Object == "" {
		return
	}
	n := t.at.At("object")
	parts := lists.Map(strings.Split(string(t.Object), "/"), strings.TrimSpace)
	parts[0] = strings.ToLower(parts[0])
	_, isProcess := controlPlane[parts[0]]
	switch {
	case len(parts) == 1 && slices.Contains(allSources, spec.Source(parts[0])):
		t.Object = x.resolveTarget(n, spec.Pattern(kubeletPart+"/*/"+parts[0]), feedTarget)
	case strings.Contains(parts[0], "*"):
		t.Object = spec.Pattern(strings.Join(parts, "/"))
	case isProcess, parts[0] == kubeletPart, parts[0] == operatorPart:
		t.Object = x.resolveTarget(n, t.Object, anyTarget)
	case len(parts) == 1 || len(parts) > 3:
		x.Fail(n, "%s is not an object such as pod/web or pod/*, a process, a feed or a source%s", phrase.Quote(string(t.Object)),
			x.suggest(parts[0], func() []string {
				return append(x.alternatives(targetQuery{class: anyTarget}), lists.Map(allSources, func(s spec.Source) string { return string(s) })...)
			}))
	default:
		t.Object = x.resolveObjectGlob(n, parts)
	}
}

func (x *resolver) resolveObjectGlob(n *yaml.Node, parts []string) spec.Pattern {
	kind, err := x.parseAnyKind(parts[0])
	if err != nil {
		x.Check(n, err)
		return ""
	}
	parts[0] = string(kind)
	if len(parts) == 3 && parts[1] == spec.DefaultNamespace {
		parts = slices.Delete(parts, 1, 2)
	}
	glob := strings.Join(parts, "/")
	// Controllers make up the names of pods and ReplicaSets, and kubelets those of mirror pods.
	if kind != spec.KindPod && kind != spec.KindReplicaSet && !strings.Contains(glob, "*") {
		ref, err := x.parseRef(glob)
		x.Check(n, err)
		if err == nil {
			x.resolveRef(n, &ref)
		}
	}
	return spec.Pattern(glob)
}
