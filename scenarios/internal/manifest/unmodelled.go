package manifest

import (
	"slices"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

// needsReal notes something that only the real engine plays, if it is set.
func (c *conversion) needsReal(what string, set bool) {
	if set {
		c.record.needsReal = append(c.record.needsReal, what)
	}
}

// unplayedKinds could change which pods run, and have no controller on either engine.
var unplayedKinds = []spec.Kind{
	"horizontalpodautoscaler.autoscaling", "verticalpodautoscaler.autoscaling.k8s.io", "scaledobject.keda.sh", "resourcequota", "limitrange",
	"mutatingwebhookconfiguration.admissionregistration.k8s.io", "validatingwebhookconfiguration.admissionregistration.k8s.io",
}

// podFields are those by which a custom resource shows that its operator would make pods.
var podFields = []string{"spec.replicas", "spec.template.spec.containers", "spec.podTemplate", "spec.jobTemplate", "spec.containers", "spec.image"}

// noteUnmodelled names an object with no model if it could change an answer.
func (m *Reader) noteUnmodelled(o *kubeyaml.Object, ref spec.Ref) {
	name := o.Kind + " " + ref.Name
	if ref.Namespace != "" && ref.Namespace != spec.DefaultNamespace {
		name = o.Kind + " " + ref.Namespace + "/" + ref.Name
	}
	switch {
	case ref.Name == "":
	case ref.Kind == spec.KindCronJob:
		if !m.Real {
			m.tally.NeedReal(name, "")
		}
	case m.Keep && !m.Real: // the user's operator may act on it
	case slices.Contains(unplayedKinds, ref.Kind), !isServed(ref.Kind) && slices.ContainsFunc(podFields, o.Gives):
		m.tally.Unplayed(name)
	}
}
