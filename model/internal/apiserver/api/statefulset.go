package api

import (
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/spec"
)

// StatefulSet is a StatefulSet.
type StatefulSet struct {
	Meta
	// Spec is replaced whenever it changes, which raises the generation.
	Spec   *StatefulSetSpec
	Status StatefulSetStatus
}

// StatefulSetSpec is what a StatefulSet asks for.
type StatefulSetSpec struct {
	Replicated
	// Parallel is the pod management policy of that name. It never changes.
	Parallel bool
	Strategy spec.Strategy
	// BareStrategy says that a RollingUpdate was given no parameters, not even their defaults.
	BareStrategy bool
	// Partition counts the replicas, from the first, that an update leaves alone.
	Partition      int
	MaxUnavailable intstr.IntOrString
	HistoryLimit   int
	// FirstOrdinal is the ordinal of the first replica.
	FirstOrdinal int
}

// StatefulSetStatus counts a StatefulSet's pods. Only Current and Updated leave
// out those that are terminating.
type StatefulSetStatus struct {
	ReplicaStatus
	Current, Updated int
	// CurrentRevision and UpdateRevision name ControllerRevisions. The first takes the
	// value of the second when every replica is updated and ready.
	CurrentRevision, UpdateRevision string
}

func buildStatefulSet(m Meta, declared spec.Object) Object {
	s := declared.(spec.StatefulSet)
	m.Labels, m.Original = s.Template.Labels, s.Manifest
	return &StatefulSet{Meta: m, Spec: &StatefulSetSpec{
		Replicated: replicated(s.Workload), Parallel: s.PodManagementPolicy == appsv1.ParallelPodManagement, Strategy: s.Strategy,
		Partition: s.Partition, MaxUnavailable: s.MaxUnavailable, HistoryLimit: s.RevisionHistoryLimit, FirstOrdinal: s.FirstOrdinal,
		BareStrategy: s.BareStrategy,
	}}
}

// Ordinal is the number in the name of one of the set's pods, or -1 for any other name.
func (s *StatefulSet) Ordinal(pod *Key) int {
	dash := strings.LastIndexByte(pod.Name, '-')
	if dash < 0 || pod.Name[:dash] != s.Key.Name {
		return -1
	}
	ordinal, err := strconv.ParseUint(pod.Name[dash+1:], 10, 31)
	if err != nil {
		return -1
	}
	return int(ordinal)
}

// Clone implements [Object].
func (s *StatefulSet) Clone() Object { return Copy(s) }

// Selects implements [Claimant].
func (s *StatefulSet) Selects(set labels.Set) bool { return s.Spec.Selector.Matches(set) }

func (s *StatefulSet) replicas() int { return s.Spec.Replicas }

func (s *StatefulSet) sameSpec(old Object) bool { return same(s.Spec, As[*StatefulSet](old).Spec) }

func (s *StatefulSet) takeSpec(built Object) {
	was := s.Spec
	s.Spec = Copy(As[*StatefulSet](built).Spec)
	s.Spec.Selector, s.Spec.Parallel = was.Selector, was.Parallel
}

func (s *StatefulSet) set(change spec.Change) {
	s.Spec = Copy(s.Spec)
	switch c := change.(type) {
	case spec.SetStrategy:
		s.Spec.Strategy, s.Spec.BareStrategy = spec.Strategy(c), false
	case spec.SetPartition:
		s.Spec.Partition, s.Spec.BareStrategy = int(c), false
	case spec.SetFirstOrdinal:
		s.Spec.FirstOrdinal = int(c)
	case spec.SetMaxUnavailable:
		s.Spec.MaxUnavailable, s.Spec.BareStrategy = intstr.IntOrString(c), false
	case spec.SetRevisionHistoryLimit:
		s.Spec.HistoryLimit = int(c)
	default:
		s.Spec.apply(change)
	}
}

func (s *StatefulSet) describe() string {
	return fmt.Sprintf("replicas %d, image %s", s.Spec.Replicas, s.Spec.Template.Image)
}

func (s *StatefulSet) describeUpdate(old Object) string {
	if As[*StatefulSet](old).Status == s.Status {
		return ""
	}
	return s.Status.report(s.Key)
}
