package controller

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/clientgo"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	serviceWorkers = 10
	serviceRetry   = 5 * time.Second
)

// serviceController stands for ServiceController of May 2015: workers pop a delta
// queue whose known objects are the controller's own cache. It has no resync, and
// leaves out the nodes behind a balancer.
type serviceController struct {
	*Host
	cloud    *Cloud
	consumer sim.Thread
	stream   clientgo.Stream
	pool     pool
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
	waiting       []*worker
	retrying      int
}

// StartServices runs a new service controller. A settled one has been running
// since before the start.
func StartServices(host *Host, cloud *Cloud, settled bool) Controller {
	feed := host.Feed(spec.Services)
	c := &serviceController{Host: host, cloud: cloud, consumer: feed.Consumer.Thread()}
	c.pool.init(host, serviceWorkers, c)
	c.stream.Init(host.Config, feed, host.Client.Store().Topic(spec.KindService), &c.known, c.pop)
	c.pool.start()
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

func (c *serviceController) Informers() []*clientgo.Informer { return nil }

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
	if c.popping || c.working == serviceWorkers || c.stream.Queue.Len() == 0 {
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
		c.pool.wake()
		c.pop()
	})
}

func (c *serviceController) pending() int { return len(c.handed) }

func (c *serviceController) begin(*worker) sequel { return atOnce }

// serve stands for watchServices. Only the newest delta is used. After an error
// the deltas go back on the queue, however stale they are by then.
func (c *serviceController) serve(w *worker) {
	deltas := c.handed[0]
	c.handed = c.handed[1:]
	newest := deltas[len(deltas)-1]
	if c.entries.Get(newest.Key) == nil {
		*c.entries.At(newest.Key) = &serviceEntry{}
	}
	e := c.entries.Get(newest.Key)
	e.lock(w)
	c.consumer.Kernel().Because(newest.Cause)
	err := c.process(w, e, newest)
	e.unlock(w)
	if err != nil {
		e.retrying++
		w.co.Sleep(timing.Fixed(serviceRetry))
		e.retrying--
		c.stream.Queue.AddIfNotPresent(deltas)
	}
	c.working--
	c.pop()
}

func (e *serviceEntry) lock(w *worker) {
	if e.locked {
		e.waiting = append(e.waiting, w)
		w.co.Wait()
	}
	e.locked = true
}

func (e *serviceEntry) unlock(w *worker) {
	if e.locked = len(e.waiting) > 0; e.locked {
		w.pool.thread.After(w.pool.host.Config.Step, e.waiting[0].co.Resume)
		e.waiting = e.waiting[1:]
	}
}
