package format

import (
	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

const pickOldest, pickNewest = "oldest", "newest"

// picking is the parameters with which a step picks pods, in place of naming one.
var picking = codec.Table[stepForm]{
	nameOf("of", "The workload whose pods are picked", (*reader).readRef, writeWorkload, func(s *stepForm) *spec.Ref { return &s.of }),
	codec.Bind("node", "The node whose pods are picked", codec.Name, func(s *stepForm) *string { return &s.node }),
	countField,
	codec.Bind("pick", "Which of those pods", codec.Keyword("pick", pickOldest, pickNewest), func(s *stepForm) *string { return &s.pick }),
}

// writeWorkload leaves a node to the parameter of that name.
func writeWorkload(of spec.Ref) string {
	if of.Kind == spec.KindNode {
		of = spec.Ref{}
	}
	return writeRef(of)
}

func (r *reader) checkPicking(m codec.Record, s *stepForm) {
	switch of, node := m.Get("of"), m.Get("node"); {
	case of == nil && (node == nil || s.ref.Kind != spec.KindPod):
		for _, name := range []string{"count", "pick", "node"} {
			if n := m.Get(name); n != nil && (s.verb != spec.VerbSet || s.ref.Kind == spec.KindPod) {
				r.Fail(n, "%q goes with \"of\", as in {%s: pod, of: rs/web}", name, s.verb)
			}
		}
	case s.ref.Name != "" && of == nil:
		r.Fail(node, "\"node\" picks pods, and goes with the bare word pod, as in {%s: pod, node: node-1}", s.verb)
	case s.ref.Name != "":
		r.Fail(of, "\"of\" goes with the bare word pod, as in {%s: pod, of: rs/web}", s.verb)
	case of == nil && s.node != "":
		s.of = nodeRef(s.node)
	case s.of.Kind != "" && !isWorkload(s.of.Kind):
		r.Fail(of, `"of" takes %s, not %s`, phrase.Either(lists.Map(workloadKinds, kindPhrase)), kindPhrase(s.of.Kind))
	}
}

func nodeRef(name string) spec.Ref { return spec.Ref{Kind: spec.KindNode, Name: name} }

func (x *resolver) resolvePicking(s *stepForm) {
	if s.node != "" {
		x.resolveRef(s.at.At("node"), new(nodeRef(s.node)))
	}
	if s.at.Get("of") != nil {
		x.resolveRef(s.at.At("of"), &s.of)
	}
}

func (s *stepForm) selection() spec.Selection {
	if s.of == (spec.Ref{}) {
		return spec.Selection{Ref: s.ref}
	}
	selection := spec.Selection{Ref: s.of, Count: s.count, Newest: s.pick == pickNewest}
	if s.of.Kind != spec.KindNode {
		selection.Node = s.node
	}
	return selection
}

// selects is the inverse of selection.
func (s *stepForm) selects(selection spec.Selection) {
	if selection.Count == 0 {
		s.ref = selection.Ref
		return
	}
	s.ref, s.of, s.node, s.count = spec.Ref{Kind: spec.KindPod}, selection.Ref, selection.Node, selection.Count
	if s.of.Kind == spec.KindNode {
		s.node = s.of.Name
	}
	if selection.Newest {
		s.pick = pickNewest
	}
}
