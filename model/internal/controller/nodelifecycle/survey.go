package nodelifecycle

import (
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/controller"
	"example.com/simrun/scenarios/spec"
)

// absenceMargin is what a fault can cost a lease beyond its own length: the time since the
// last renewal, and the wait for the next.
const absenceMargin = 20 * time.Second

// MayAil reports whether a node of the run could be tainted or thought lost, or its
// heartbeats make any other difference. It errs towards yes.
func MayAil(s controller.Survey) bool {
	if !s.Settings.NodeLifecycle {
		return false
	}
	// A fault on one node by name adds to that node's absence, and any other to that of all.
	var ofAll, longest time.Duration
	byNode := map[spec.Pattern]time.Duration{}
	for _, step := range s.Scenario.Steps {
		reach := ReachOf(step.Action)
		span := min(reach.For, s.Scenario.Duration)
		switch {
		case reach.Server:
			ofAll += 2 * span // The watch of leases backs off for about as long again.
		case reach.Everyone || (reach.Kubelets != "" && reach.For == spec.Never):
			return true
		case strings.Contains(string(reach.Kubelets), "*"):
			ofAll += span
		case reach.Kubelets != "":
			byNode[reach.Kubelets] += span
			longest = max(longest, byNode[reach.Kubelets])
		}
	}
	return ofAll+longest+absenceMargin >= s.Settings.NodeMonitorGrace.Min || EditsNodes(s) ||
		Named(s, spec.NodeLifecycleController) || Named(s, spec.TaintEvictionController)
}

// EditsNodes reports whether a node could be added, changed or deleted, or starts with a taint.
func EditsNodes(s controller.Survey) bool {
	tainted := slices.ContainsFunc(s.Scenario.Nodes, func(n spec.Node) bool { return len(n.Taints) > 0 })
	return s.Guests || tainted || s.Has(spec.KindNode) || slices.ContainsFunc(s.Scenario.Steps, func(step spec.Step) bool {
		switch a := step.Action.(type) {
		case spec.Drain:
			return true
		case spec.Set:
			return a.Target.Ref.Kind == spec.KindNode && a.Target.Count == 0
		case spec.Delete:
			return a.Target.Ref.Kind == spec.KindNode && a.Target.Count == 0
		}
		return false
	})
}

// Reach is the heartbeats that a fault can keep from the controller.
type Reach struct {
	// Everyone says that it is those of every node, and Server that it is for want of the API server.
	Everyone, Server bool
	// Kubelets otherwise names the processes that send them. It is empty if there are none.
	Kubelets spec.Pattern
	// For is how long it lasts: Never for one that waits for its victims.
	For time.Duration
}

// ReachOf is zero for a step that leaves heartbeats alone.
func ReachOf(action spec.Action) Reach {
	switch a := action.(type) {
	case spec.Disruption:
		return reachOfDisruption(a)
	case spec.Drop:
		return reachOfDrop(a)
	case spec.Stale:
		return Reach{Everyone: namesLeases(a.Feed), For: a.For}
	case spec.Fail:
		reach := Reach{For: spec.Never}
		if a.Resource == "" || a.Resource == spec.Leases {
			reach.Everyone = namesController(a.Process, "") && (a.Request == "" || a.Request == spec.RequestList || a.Request == spec.RequestWatch)
		}
		if a.Resource == "" || a.Resource == spec.Leases || a.Resource == spec.Nodes {
			reach.Kubelets = ofKubelets(a.Process)
		}
		return reach
	}
	return Reach{}
}

// reachOfDrop counts a loss of updates to Nodes too, since a kubelet's reports can use it up.
func reachOfDrop(d spec.Drop) Reach {
	reach := Reach{Everyone: namesLeases(d.Feed), For: spec.Never}
	if owner, ok := strings.CutSuffix(string(d.Feed), "/"+string(spec.Nodes)); ok && d.Event == spec.Updated {
		reach.Kubelets = ofKubelets(spec.Pattern(owner))
		reach.Everyone = reach.Everyone || reach.Kubelets == ""
	}
	return reach
}

func reachOfDisruption(d spec.Disruption) Reach {
	switch {
	case d.Kind == spec.VerbOutage || (d.Kind == spec.VerbRestart && d.Target == spec.APIServer):
		return Reach{Everyone: true, Server: true, For: d.For}
	case d.Kind == spec.VerbPartition || d.Kind == spec.VerbReboot:
		return Reach{Kubelets: "kubelet" + spec.Pattern(strings.TrimPrefix(string(d.Target), string(spec.KindNode))), For: d.For}
	case d.Kind == spec.VerbRestart:
		return Reach{Kubelets: ofKubelets(d.Target), For: d.For}
	case d.Kind == spec.VerbPause:
		return Reach{Everyone: namesController(d.Target, "") || namesLeases(d.Target), Kubelets: ofKubelets(d.Target), For: d.For}
	}
	return Reach{Everyone: namesLeases(d.Target), For: d.For}
}

func namesController(target spec.Pattern, part string) bool {
	return target.Match(spec.NodeLifecycleController+part) || target.Match(spec.ControllerManager+part)
}

func namesLeases(target spec.Pattern) bool { return namesController(target, "/"+string(spec.Leases)) }

// ofKubelets is the pattern if it could name a whole kubelet, and otherwise empty.
func ofKubelets(target spec.Pattern) spec.Pattern {
	process, node, _ := strings.Cut(string(target), "/")
	if spec.Pattern(process).Match("kubelet") && !strings.Contains(node, "/") {
		return target
	}
	return ""
}

// Named reports whether a fault or a trigger names a controller, its workers or one of its
// own feeds, and not just the manager.
func Named(s controller.Survey, process string) bool {
	names := func(target spec.Pattern) bool {
		owner, _, _ := strings.Cut(string(target), "/")
		return spec.Pattern(owner).Match(process) && !spec.Pattern(owner).Match(spec.ControllerManager)
	}
	return slices.ContainsFunc(s.Scenario.Steps, func(step spec.Step) bool {
		return names(controller.TargetOf(step.Action)) || (step.When != nil && names(step.When.Actor))
	})
}
