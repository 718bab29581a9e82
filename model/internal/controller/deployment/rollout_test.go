package deployment

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// The figures here are those of upstream's unit tests, unless a case says
// otherwise.

func rolling(replicas int, surge, unavailable string) *api.DeploymentSpec {
	return &api.DeploymentSpec{
		Replicated: api.Replicated{Replicas: replicas},
		Strategy:   spec.RollingUpdate, MaxSurge: intstr.Parse(surge), MaxUnavailable: intstr.Parse(unavailable),
	}
}

// size is a ReplicaSet's spec and available pods.
type size struct{ replicas, available int }

// rolloutOf makes a rollout whose writes all succeed. The sizes are newest first,
// and the first is of the current template.
func rolloutOf(d *api.DeploymentSpec, sizes ...size) *rollout {
	var sets []*api.ReplicaSet
	for age, s := range slices.Backward(sizes) {
		d.Template = api.NewTemplate(spec.Template{Image: fmt.Sprint(age)}, nil)
		sets = append(sets, &api.ReplicaSet{
			Meta:       api.Meta{Key: &api.Key{}, Created: -time.Duration(age)},
			Replicated: api.Replicated{Replicas: s.replicas, Template: d.Template},
			Status:     api.ReplicaStatus{Available: s.available},
		})
	}
	var r offline
	r.rollout = newRollout(&api.Deployment{Spec: d}, limits{}, sets, &r)
	return &r.rollout
}

// offline is a rollout whose writes go nowhere, and always succeed.
type offline struct{ rollout }

func (r *offline) resize(rs *api.ReplicaSet, size int) (*api.ReplicaSet, error) {
	rs = api.Copy(rs)
	rs.Replicas, rs.Desired, rs.MaxReplicas = size, r.d.Spec.Replicas, r.d.Spec.Replicas+r.surge
	return rs, nil
}

// requireSizes checks the specs, newest first, after a step that returned err.
func requireSizes(t *testing.T, inputs any, r *rollout, err error, want ...int) {
	t.Helper()
	var got []int
	for rs := range r.all {
		got = slices.Insert(got, 0, rs.Replicas)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%+v: got sizes %v and error %v, want %v", inputs, got, err, want)
	}
}

func TestFenceposts(t *testing.T) {
	for _, c := range []struct {
		replicas                   int
		surge, unavailable         string
		wantSurge, wantUnavailable int
	}{
		// Upstream's 0%, 0% of 0 gives 0 and 1, before the cap that is applied here.
		{0, "0%", "0%", 0, 0}, {1, "0%", "0%", 0, 1},
		{10, "39%", "39%", 4, 3}, {10, "0", "39%", 0, 3}, {10, "39%", "0", 4, 0}, {10, "0", "0", 0, 1},
		{95, "90%", "90%", 86, 85},
		{10, "1", "5", 1, 5}, {10, "1", "10", 1, 10}, {5, "1", "10", 1, 5}, {0, "1", "10", 1, 0},
		{10, "1", "50%", 1, 5}, {10, "1", "100%", 1, 10}, {5, "1", "100%", 1, 5},
	} {
		if surge, unavailable := fenceposts(rolling(c.replicas, c.surge, c.unavailable)); surge != c.wantSurge || unavailable != c.wantUnavailable {
			t.Errorf("%+v: got %d and %d", c, surge, unavailable)
		}
	}
}

// In upstream's test the ReplicaSets add up to 5, whatever the new one has.
func TestNewSize(t *testing.T) {
	for _, c := range []struct {
		strategy              spec.Strategy
		replicas, fresh, want int
		surge                 string
	}{{spec.RollingUpdate, 1, 5, 5, "1"}, {spec.RollingUpdate, 6, 2, 6, "10"}, {spec.Recreate, 3, 1, 3, "1"}} {
		d := rolling(c.replicas, c.surge, "1")
		d.Strategy = c.strategy
		if got := rolloutOf(d, size{c.fresh, 0}, size{5 - c.fresh, 0}).newSize(); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestReconcileNew(t *testing.T) {
	for _, c := range []struct {
		surge            string
		old, fresh, want int
	}{{"0", 10, 0, 0}, {"2", 10, 0, 2}, {"2", 5, 0, 7}, {"2", 10, 2, 2}, {"2", 2, 11, 10}} {
		r := rolloutOf(rolling(10, c.surge, "0"), size{c.fresh, 0}, size{c.old, 0})
		scaled, err := r.reconcileNew()
		if requireSizes(t, c, r, err, c.want, c.old); scaled != (c.want != c.fresh) {
			t.Errorf("%+v: scaled is %v", c, scaled)
		}
	}
}

func TestReconcileOld(t *testing.T) {
	for _, c := range []struct {
		unavailable                 string
		old, fresh, available, want int
	}{{"0", 10, 0, 10, 9}, {"2", 10, 0, 10, 8}, {"2", 10, 0, 8, 8}, {"2", 10, 0, 9, 8}, {"2", 8, 2, 8, 8}} {
		r := rolloutOf(rolling(10, "0", c.unavailable), size{c.fresh, 0}, size{c.old, c.available})
		removed, err := r.reconcileOld()
		if requireSizes(t, c, r, err, c.fresh, c.want); removed != c.old-c.want {
			t.Errorf("%+v: removed %d", c, removed)
		}
	}
}

// A status with more pods available than the spec asks for stops the scale-down,
// but not at spec 0 nor in the new ReplicaSet. These cases follow from upstream's
// code and are not in its tests.
func TestReconcileOldWithStaleStatus(t *testing.T) {
	for _, c := range []struct {
		sizes []size
		want  []int
	}{
		{[]size{{2, 2}, {3, 4}}, []int{2, 3}},
		{[]size{{1, 1}, {4, 4}, {0, 2}}, []int{1, 1, 0}},
		{[]size{{1, 2}, {4, 4}}, []int{1, 2}},
	} {
		r := rolloutOf(rolling(4, "1", "0"), c.sizes...)
		_, err := r.reconcileOld()
		requireSizes(t, c, r, err, c.want...)
	}
}

func TestCleanUpUnhealthy(t *testing.T) {
	for _, c := range []struct{ available, budget, removed int }{{8, 1, 1}, {8, 3, 2}, {8, 0, 0}, {10, 3, 0}} {
		r := rolloutOf(rolling(10, "2", "2"), size{}, size{10, c.available})
		_, err := r.cleanUpUnhealthy(c.budget)
		requireSizes(t, c, r, err, 0, 10-c.removed)
	}
}

func TestScaleDownOld(t *testing.T) {
	for _, c := range []struct {
		unavailable          string
		available, old, want int
	}{{"0", 10, 10, 9}, {"2", 10, 10, 8}, {"2", 8, 10, 10}, {"2", 10, 0, 0}, {"2", 1, 10, 10}} {
		r := rolloutOf(rolling(10, "0", c.unavailable), size{}, size{c.old, c.available})
		requireSizes(t, c, r, r.scaleDownOld(r.available()-(10-r.unavailable)), 0, c.want)
	}
}

func TestProportionalScaling(t *testing.T) {
	for _, c := range []struct {
		from, to, surgeFrom, surgeTo int
		sizes, want                  []int
	}{
		{10, 12, 0, 0, []int{10}, []int{12}},
		{5, 10, 0, 0, []int{2, 3}, []int{4, 6}},
		{5, 3, 0, 0, []int{2, 3}, []int{1, 2}},
		{9, 4, 0, 0, []int{8, 1}, []int{4, 0}},
		{7, 10, 0, 0, []int{2, 3, 2}, []int{3, 4, 3}},
		{13, 8, 0, 0, []int{2, 8, 3}, []int{1, 5, 2}},
		{3, 4, 0, 0, []int{1, 1, 1}, []int{2, 1, 1}},
		{3, 2, 0, 0, []int{1, 1, 1}, []int{1, 1, 0}},
		{4, 5, 0, 0, []int{2, 2}, []int{3, 2}},
		{6, 0, 0, 0, []int{3, 2, 1}, []int{0, 0, 0}},
		{0, 6, 0, 0, []int{0, 0, 0}, []int{6, 0, 0}},
		{10, 14, 0, 0, []int{7, 3}, []int{10, 4}},
		{10, 20, 2, 2, []int{6, 6}, []int{11, 11}},
		{10, 50, 3, 6, []int{5, 8}, []int{22, 34}},
	} {
		var sizes []size
		for _, n := range c.sizes {
			sizes = append(sizes, size{n, n})
		}
		r := rolloutOf(rolling(c.to, fmt.Sprint(c.surgeTo), "1"), sizes...)
		for rs := range r.all {
			rs.Desired, rs.MaxReplicas = c.from, c.from+c.surgeFrom
		}
		if r.isScalingEvent() != (c.from > 0) {
			t.Errorf("%+v: isScalingEvent is %v", c, r.isScalingEvent())
		}
		if requireSizes(t, c, r, r.scale(), c.want...); r.isScalingEvent() {
			t.Errorf("%+v: some ReplicaSet still records the old replicas", c)
		}
	}
}
