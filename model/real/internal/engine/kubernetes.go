package engine

import (
	"context"
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/node/kubelet"
	"example.com/simrun/model/internal/process"
	"example.com/simrun/model/real/internal/apiserver"
	"example.com/simrun/model/real/internal/controlplane"
	"example.com/simrun/model/real/internal/node"
	"example.com/simrun/model/real/internal/world"
	"example.com/simrun/scenarios/spec"
)

const leases spec.Kind = "lease.coordination.k8s.io"

// bookmarkPeriod is the watch cache's defaultBookmarkFrequency.
const bookmarkPeriod = time.Minute

// The limits of one round of the warm-up.
const (
	warmUpTime  = 30 * time.Minute
	warmUpSteps = 5_000_000
)

// kubernetes implements [cluster.Kubernetes].
type kubernetes struct {
	world *world.World
	heap  heap
	fleet *node.Fleet
	// beat, unless nil, tells the parent that the run is getting on.
	beat  func()
	turns int
}

func (k *kubernetes) Attach(stage *cluster.Stage) {
	w := k.world
	w.Server = apiserver.New(stage.Kernel, stage.Store, string(w.Release))
	w.Catalog, w.Bookmarks = w.Server.Catalog(), bookmarkPeriod
	w.Attach(stage)
	stage.Store.Hush(leases)
	k.fleet = node.NewFleet(w)
	stage.SetFront(front{w.Server, w.Catalog})
	stage.SetClock(k)
}

func (k *kubernetes) Controllers() []*controller.Definition { return controlplane.Definitions(k.world) }

func (k *kubernetes) Kubelet(m *kubelet.Machine, p *process.Process) func() cluster.Kubelet {
	return k.fleet.Kubelet(m, p)
}

// turn is called whenever the clock has moved a little, with every goroutine blocked.
func (k *kubernetes) turn() {
	const turnsPerBeat = 8
	k.heap.tend()
	k.turns++
	if k.beat != nil && k.turns%turnsPerBeat == 0 {
		k.beat()
	}
}

func (k *kubernetes) WarmUp(_ context.Context, settled func() bool) error {
	look := func() bool {
		k.turn()
		return settled()
	}
	warm := k.world.Bubble.WarmUp(look, warmUpTime, warmUpSteps)
	if !warm {
		return fmt.Errorf("the cluster did not settle within %s before 0s", spec.FormatDuration(warmUpTime))
	}
	return nil
}

// Run implements [cluster.Clock].
func (k *kubernetes) Run(until time.Duration, budget int64) bool {
	const stride = 2 * time.Second // between looks at the heap
	kernel := k.world.Kernel
	for last := kernel.Steps() + budget; ; {
		next := min(until, kernel.Elapsed().Truncate(stride)+stride)
		reached := k.world.Bubble.Run(next, last-kernel.Steps())
		if !reached || next == until {
			return reached
		}
		k.turn()
	}
}

// front implements [cluster.Front].
type front struct {
	*rest.Server
	catalog *rest.Catalog
}

func (f front) Merge(by api.Author, ref spec.Ref, patch spec.SetFields) error {
	return f.Patch(by, ref, patch)
}

func (f front) Resolve(ref spec.Ref) spec.Ref { return f.catalog.Scope(ref) }
