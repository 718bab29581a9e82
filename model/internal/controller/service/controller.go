// Package service models the service controller, which tends cloud load balancers.
package service

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/controller"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	workers    = 10
	retryDelay = 5 * time.Second
)

// Definition describes the controller.
var Definition = &controller.Definition{
	Name:   spec.ServiceController,
	Keeps:  []spec.Kind{spec.KindService},
	Settle: settle,
	Install: func(host *controller.Host) controller.Starter {
		return func(settled bool) controller.Controller { return start(host, settled) }
	},
}

// settle gives a Service its load balancer.
func settle(s controller.Settler, object api.Object, _ spec.Object) {
	service, host := api.As[*api.Service](object), s.Host()
	service.Balanced = service.Type == spec.LoadBalancer
	if service.Balanced && host.Config.BalancerCleanup == spec.CleanupFinalizer {
		service.Hold(api.BalancerFinalizer)
	}
	s.Seed(service)
	if service.Balanced {
		host.Cloud.Seed(service)
	}
	s.Amended(service)
}

// serviceController stands for ServiceController of May 2015: workers pop a delta
// queue whose known objects are the controller's own cache. It has no resync, and
// leaves out the nodes behind a balancer.
type serviceController struct {
	*controller.Host
	consumer sim.Thread
	stream   clientgo.Stream
	pool     controller.Pool
	// known has each service from when it is first popped.
	known   api.Table[api.Object]
	entries api.Table[*serviceEntry]

	popping bool
	handed  [][]clientgo.Delta // popped, and on the way to a worker
	working int                // lists popped and not yet dealt with
}

// serviceEntry stands for cachedService.
type serviceEntry struct {
	// last is the version most recently worked on, and applied the last to succeed.
	last, applied *api.Service
	locked        bool
	waiting       []*controller.Worker
	retrying      int
}

func start(host *controller.Host, settled bool) *serviceController {
	feed := host.Feed(spec.Services)
	c := &serviceController{Host: host, consumer: feed.Consumer.Thread()}
	c.pool.Init(host, workers, func() int { return len(c.handed) }, func(w *controller.Worker) controller.Task { return task{c, w} })
	queue := host.Config.Queue
	if queue == spec.QueueAtomicFIFO {
		queue = spec.QueueRealFIFO // a worker takes one Service at a time
	}
	c.stream.Init(queue, host.Config.Tombstone, feed, host.Store().Topic(spec.KindService), &c.known, c.pop)
	c.pool.Start()
	if !settled {
		c.stream.Start()
		return c
	}
	for _, o := range c.stream.Settle() {
		s := api.As[*api.Service](o)
		c.know(s.Key, s)
		*c.entries.At(s.Key) = &serviceEntry{last: s, applied: s}
	}
	return c
}

func (c *serviceController) Caches() []api.Cache { return nil }

func (c *serviceController) Current() bool { return c.stream.Current() }

func (c *serviceController) Idle() bool { return c.working == 0 && c.Current() }

func (c *serviceController) Retrying(key *api.Key) bool {
	e := c.entries.Get(key)
	return e != nil && e.retrying > 0
}

func (c *serviceController) know(key *api.Key, service api.Object) {
	*c.known.At(key) = service
	if k := c.consumer.Kernel(); annotate.On(k) {
		annotate.Belief(k, c.consumer.Name(), key.Path, api.Describe(service))
	}
}

// pop hands the next deltas to a free worker.
func (c *serviceController) pop() {
	if c.popping || c.working == workers || c.stream.Queue.Len() == 0 {
		return
	}
	c.popping = true
	c.consumer.After(c.Config.Step, func() {
		deltas := slices.Clone(c.stream.Queue.Pop())
		newest := &deltas[len(deltas)-1]
		c.stream.Take(newest)
		newest.Cause = c.consumer.Kernel().Cause()
		if newest.Type == clientgo.Deleted {
			c.know(newest.Key, nil)
		} else {
			c.know(newest.Key, newest.Object)
		}
		c.popping, c.handed = false, append(c.handed, deltas)
		c.working++
		c.pool.Wake()
		c.pop()
	})
}

// task stands for watchServices.
type task struct {
	*serviceController
	worker *controller.Worker
}

func (task) Begin() controller.Next { return controller.AtOnce }

// Finish uses only the newest delta. After an error the deltas go back on the
// queue, however stale they are by then.
func (c task) Finish() {
	w, deltas := c.worker, c.handed[0]
	c.handed = c.handed[1:]
	newest := deltas[len(deltas)-1]
	if c.entries.Get(newest.Key) == nil {
		*c.entries.At(newest.Key) = &serviceEntry{}
	}
	e := c.entries.Get(newest.Key)
	e.lock(w)
	c.consumer.Kernel().Because(newest.Cause)
	err := c.process(w, e, newest)
	e.unlock()
	if err != nil {
		e.retrying++
		w.Sleep(timing.Fixed(retryDelay))
		e.retrying--
		c.stream.Queue.AddIfNotPresent(deltas)
	}
	c.working--
	c.pop()
}

func (e *serviceEntry) lock(w *controller.Worker) {
	if e.locked {
		e.waiting = append(e.waiting, w)
		w.Block()
	}
	e.locked = true
}

func (e *serviceEntry) unlock() {
	e.locked = len(e.waiting) > 0
	if e.locked {
		e.waiting[0].Unblock()
		e.waiting = e.waiting[1:]
	}
}
