package cri

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

type deaf struct{}

func (deaf) Changed(string, *Container)     {}
func (deaf) Killed(string, *Container, Why) {}

// The life of a container that takes 1s to start, 2s to be ready and 10s to stop.
// It is told to stop, or crashes, at 2s.
func TestLifeOfAContainer(t *testing.T) {
	stop := func(graces ...time.Duration) func(*Runtime, *Container) {
		return func(r *Runtime, c *Container) {
			for _, grace := range graces {
				r.Stop(c, grace*time.Second, Why{})
			}
		}
	}
	for _, c := range []struct {
		shows      string
		readyDelay time.Duration
		act        func(*Runtime, *Container)
		want       []string
		exits      int32
	}{
		{"left alone", 0, stop(), []string{"3s pod.ready"}, 0},
		{"readyDelay is a least time", 5 * time.Second, stop(), []string{"6s pod.ready"}, 0},
		{"it stops within its grace", 0, stop(30), []string{"2s pod.killed", "12s pod.stopped"}, 0},
		{"it is stopped by force", 0, stop(4), []string{"2s pod.killed", "6s pod.stopped"}, 0},
		{"a shorter grace brings the end forward", 0, stop(30, 1), []string{"2s pod.killed", "3s pod.stopped"}, 0},
		{"a longer one does not put it off", 0, stop(4, 30), []string{"2s pod.killed", "6s pod.stopped"}, 0},
		{"it crashes", 0, (*Runtime).Crash, []string{"2s pod.exited"}, 1},
	} {
		k := sim.New(sim.Seed(1), nil)
		var got []string
		k.Observe(func(e sim.Event) { got = append(got, fmt.Sprint(e.At, " ", e.Kind)) })
		image := &timing.Container{Start: timing.Fixed(time.Second), Ready: timing.Fixed(2 * time.Second), Stop: timing.Fixed(10 * time.Second)}
		r := New(k, "n", "kubelet/n", func(string) *timing.Container { return image }, deaf{})
		pod := &api.Pod{Meta: api.Meta{Key: &api.Key{}, UID: 1}, Template: api.NewTemplate(spec.Template{ReadyDelay: c.readyDelay}, nil)}
		container := r.Start(pod, &pod.Template.Containers[0], spec.SourceAPI)
		if r.Find(pod.UID) != container || !r.Busy() {
			t.Fatal("a container is not listed from its start call")
		}
		k.Run(2*time.Second, 100)
		c.act(r, container)
		k.Run(time.Minute, 100)
		if want := append([]string{"0s pod.starting", "1s pod.started"}, c.want...); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.shows, got, want)
		}
		if listed := r.Find(pod.UID) != nil; listed != container.Ready || listed == container.Gone || r.Busy() || r.Exits(pod.UID).Count != c.exits {
			t.Errorf("%s: ends as %+v, listed %t, with exits %+v", c.shows, container, listed, r.Exits(pod.UID))
		}
	}
}
