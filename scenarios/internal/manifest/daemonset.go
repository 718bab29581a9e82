package manifest

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

func (c *conversion) daemonSet(o *kubeyaml.Fields[appsv1.DaemonSetSpec, kubeyaml.UnreadStatus]) spec.Object {
	given := &o.Spec
	d := spec.DaemonSet{
		Workload: c.workload(&o.Metadata, &appsv1.ReplicaSetSpec{
			Replicas: new(int32(0)), MinReadySeconds: given.MinReadySeconds, Selector: given.Selector, Template: given.Template,
		}),
		Strategy:             c.updateStrategy(spec.Strategy(given.UpdateStrategy.Type)),
		MaxUnavailable:       intstr.FromInt32(1),
		RevisionHistoryLimit: c.count("spec.revisionHistoryLimit", given.RevisionHistoryLimit, defaultHistoryLimit),
	}
	rolling := given.UpdateStrategy.RollingUpdate
	if d.Strategy == spec.OnDelete || rolling == nil {
		return d
	}
	d.MaxSurge, d.MaxUnavailable = *cmp.Or(rolling.MaxSurge, &d.MaxSurge), *cmp.Or(rolling.MaxUnavailable, &d.MaxUnavailable)
	surge, unavailable := c.share(rollingUpdatePath+".maxSurge", d.MaxSurge), c.share(rollingUpdatePath+".maxUnavailable", d.MaxUnavailable)
	if min(surge, unavailable) >= 0 && (surge == 0) == (unavailable == 0) {
		c.Flaw(rollingUpdatePath, "exactly one of maxSurge and maxUnavailable must be 0; maxUnavailable is 1 unless given")
	}
	return d
}
