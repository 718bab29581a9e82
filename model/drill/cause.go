package drill

import (
	"slices"

	"example.com/simrun/scenarios/spec"
)

// cause says why a row fails. It names no object, so that workloads which fail alike share it.
func cause(d *drill, s *subject, o outcome) string {
	switch {
	case s.serving == 0:
		return "None of its pods serves to begin with: they fit no node, or never become ready."
	case o.stuck && d.name == Drain && o.evicted == 0:
		return "Its budget allows no eviction at all, so a drain waits for ever."
	case o.stuck && d.name == Drain:
		return "Its budget waits for a replacement that cannot start while the node is cordoned, so a drain never ends."
	case o.stuck && o.updated == 0:
		return "No node can take a new pod beside the old ones, and its strategy lets no old one go first, so a rollout never begins."
	case o.stuck:
		return "A rollout stops part of the way, at a new pod that does not start."
	case o.down > 0:
		return downCause(d, s)
	}
	if s.hook() != nil {
		return "Its preStop hook ends before traffic has left the pod, so requests reach a container that has stopped."
	}
	return "Its container stops before traffic has left the pod, since no preStop hook holds it up."
}

func downCause(d *drill, s *subject) string {
	deployment, isDeployment := s.object.(spec.Deployment)
	switch {
	case d.rolls != nil && isDeployment && deployment.Strategy == spec.Recreate:
		return "The strategy Recreate stops every old pod before it starts a new one."
	case d.rolls != nil && (isDeployment || s.serving > 1):
		return "Its maxUnavailable lets every old pod go before a new one is ready."
	case d.rolls != nil:
		return "Its only pod is stopped before the new one is started."
	case d.name == KubeletRestart && s.probed():
		return "A restarted kubelet reports a probed pod as unready until it has probed it again (kubernetes#100277, mended in 1.35), and no pod on another node stands in."
	case d.name == KubeletRestart:
		return "All of its pods are reported unready or stopped at once."
	case d.name == APIOutage:
		return "When the API server returns, the node lifecycle controller can look before the kubelets have renewed their leases, and marks every pod unready. This is Kubernetes' doing, not the manifest's."
	case s.serving == 1:
		return "It has one pod, so nothing serves from the moment that goes until its replacement is ready."
	case d.name == Drain:
		return "Nothing makes the drain wait for a replacement to be ready before it evicts the last pod that serves."
	case d.name == ZoneLoss:
		return "All of its pods are in one zone."
	}
	return "All of its pods are on one node."
}

func (s *subject) main() spec.Container {
	all := s.Template.AllContainers()
	return all[slices.IndexFunc(all, isApp)]
}

func isApp(c spec.Container) bool { return c.Role == spec.AppContainer }

func (s *subject) hook() *spec.Hook { return s.main().PreStop }

func (s *subject) probed() bool {
	return slices.ContainsFunc(s.Template.AllContainers(), func(c spec.Container) bool { return c.Readiness != nil || c.Startup != nil })
}
