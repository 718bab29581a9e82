package manifest

import (
	"cmp"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/spec"
)

const rollingUpdatePath = "spec.updateStrategy.rollingUpdate"

// updateStrategy is a StatefulSet's or a DaemonSet's. Their first API versions did not roll by default.
func (c *conversion) updateStrategy(given spec.Strategy) spec.Strategy {
	if given == "" && (c.APIVersion == extensionsV1beta1 || c.APIVersion == appsV1beta1) {
		return spec.OnDelete
	}
	return oneOf(c, "spec.updateStrategy.type", given, spec.RollingUpdate, spec.OnDelete)
}

func (c *conversion) statefulSet(o *kubeyaml.Fields[appsv1.StatefulSetSpec, kubeyaml.UnreadStatus]) spec.Object {
	given := &o.Spec
	rolling := cmp.Or(given.UpdateStrategy.RollingUpdate, &appsv1.RollingUpdateStatefulSetStrategy{})
	s := spec.StatefulSet{
		Workload: c.workload(&o.Metadata, &appsv1.ReplicaSetSpec{
			Replicas: given.Replicas, MinReadySeconds: given.MinReadySeconds, Selector: given.Selector, Template: given.Template,
		}),
		PodManagementPolicy:  oneOf(c, "spec.podManagementPolicy", given.PodManagementPolicy, appsv1.OrderedReadyPodManagement, appsv1.ParallelPodManagement),
		Strategy:             c.updateStrategy(spec.Strategy(given.UpdateStrategy.Type)),
		Partition:            c.count(rollingUpdatePath+".partition", rolling.Partition, 0),
		MaxUnavailable:       *cmp.Or(rolling.MaxUnavailable, new(intstr.FromInt32(1))),
		RevisionHistoryLimit: c.count("spec.revisionHistoryLimit", given.RevisionHistoryLimit, defaultHistoryLimit),
	}
	s.BareStrategy = s.Strategy == spec.RollingUpdate && given.UpdateStrategy.Type != "" && given.UpdateStrategy.RollingUpdate == nil
	if given.Ordinals != nil {
		s.FirstOrdinal = c.count("spec.ordinals.start", &given.Ordinals.Start, 0)
	}
	unavailable := c.share(rollingUpdatePath+".maxUnavailable", s.MaxUnavailable)
	switch {
	case s.Strategy == spec.OnDelete && given.UpdateStrategy.RollingUpdate != nil:
		c.Flaw(rollingUpdatePath, "rollingUpdate cannot go with the strategy OnDelete")
	case unavailable == 0:
		c.Flaw(rollingUpdatePath+".maxUnavailable", "maxUnavailable cannot be 0")
	}
	c.needsReal(persistentVolumes, len(given.VolumeClaimTemplates) > 0)
	return s
}

// CutOrdinal takes apart a name that a StatefulSet could have given to a pod.
func CutOrdinal(pod string) (set string, ordinal int, ok bool) {
	dash := strings.LastIndexByte(pod, '-')
	n, err := strconv.ParseUint(pod[dash+1:], 10, 31)
	if dash <= 0 || err != nil {
		return "", 0, false
	}
	return pod[:dash], int(n), true
}

// placementByOrdinal is the nodes of a StatefulSet's pods, up to the first that has none.
func placementByOrdinal(s spec.StatefulSet, owned []*manifestRecord) (nodes []string) {
	nodeOf := map[int]string{}
	for _, r := range owned {
		pod, _ := r.object.(spec.Pod)
		set, ordinal, _ := CutOrdinal(pod.Name)
		if set == s.Name {
			nodeOf[ordinal-s.FirstOrdinal] = pod.Node
		}
	}
	for i := 0; i < s.Replicas && nodeOf[i] != ""; i++ {
		nodes = append(nodes, nodeOf[i])
	}
	return nodes
}
