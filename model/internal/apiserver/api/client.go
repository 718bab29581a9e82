package api

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Server puts the network between processes and the store.
type Server struct {
	Store *Store
	// FeedRequested, unless nil, is told the name of each feed that asks for a list or a watch.
	FeedRequested func(string)
	// PausesHoldFeeds has a pause of any feed's consumer hold up its reflector too, as on the real engine.
	PausesHoldFeeds bool

	thread sim.Thread
	config *timing.Config
	down   bool
	feeds  []*Feed
	// cachedFrom is the oldest version from which a watch can begin.
	cachedFrom Version
	spare      *call // a list of finished calls, for reuse
}

// NewServer serves a new, empty store.
func NewServer(k *sim.Kernel, config *timing.Config) *Server {
	store := NewStore(k, config.GracefulDelete)
	store.deadlineFloor, store.resizes = config.DeadlineFloor, config.InPlaceResize
	return &Server{Store: store, thread: k.Process(spec.APIServer).Thread(), config: config}
}

// SetOutage begins or ends an outage. It breaks every watch.
func (s *Server) SetOutage(down bool) {
	s.down = down
	if !down {
		return
	}
	for _, f := range s.feeds {
		if cut := f.client.cut; cut != nil {
			cut.reset = true
		} else {
			f.breakWatches(ErrUnavailable)
		}
	}
}

// ResetWatchCache starts the watch cache afresh, as a server does when it comes up. Every
// watch is then behind it, since in a real cluster some lease has always been renewed meanwhile.
func (s *Server) ResetWatchCache() {
	s.Store.version++
	s.cachedFrom = s.Store.version
}

// Client is one process's connection. It outlives the process's restarts, as do
// the requests that it has sent.
type Client struct {
	server  *Server
	process *sim.Process
	// uplink carries requests, so that they survive the process.
	uplink   sim.Thread
	failures []*Failure
	pending  int
	feeds    []*Feed
	cut      *partition // nil unless it is partitioned
}

// Client connects a process.
func (s *Server) Client(p *sim.Process) *Client {
	return &Client{server: s, process: p}
}

// Store is the store behind the client. A modelled process uses it only to
// intern keys and name topics.
func (c *Client) Store() *Store { return c.server.Store }

// Idle reports whether no request or reply is on its way to the server.
func (c *Client) Idle() bool { return c.pending == 0 }

// Failure is an injected error, waiting for matching requests.
type Failure struct {
	spec.Fail
	// Hits counts the requests that it has failed.
	Hits  int
	Cause sim.EventID
}

// Inject makes the client's next matching requests fail.
func (c *Client) Inject(f *Failure) { c.failures = append(c.failures, f) }

// Heal withdraws the failures that have not been used up.
func (c *Client) Heal() { c.failures = nil }

func (c *Client) failure(r *Request) *Failure {
	for i, f := range c.failures {
		verb := f.Request == "" || f.Request == r.Verb || (f.Request == spec.RequestUpdate && r.Verb == spec.RequestPatch)
		if verb && (f.Resource == "" || f.Resource == r.Resource) {
			f.Hits++
			if f.Hits == f.Count {
				c.failures = slices.Delete(c.failures, i, i+1)
			}
			return f
		}
	}
	return nil
}

// call is a request on its way out or back.
type call struct {
	Request
	client *Client
	from   sim.Thread
	done   func(Object, error)
	sent   time.Duration
	served bool
	result Object
	err    error
	step   func()

	nextSpare *call
}

// Call sends a request. done, unless nil, runs on from when the reply arrives.
func (c *Client) Call(from sim.Thread, r Request, done func(Object, error)) {
	if !from.Alive() {
		return
	}
	c.connect()
	c.pending++
	out := c.server.newCall()
	out.Request, out.client, out.from, out.done, out.served = r, c, from, done, false
	out.sent = from.Kernel().Elapsed()
	c.uplink.After(c.server.config.Message, out.step)
}

func (c *Client) connect() {
	if c.uplink == (sim.Thread{}) {
		c.uplink = c.server.thread.Kernel().Process(c.process.Name() + " requests").Thread()
	}
}

func (s *Server) newCall() *call {
	out := s.spare
	if out == nil {
		out = &call{}
		out.step = out.advance
	}
	s.spare = out.nextSpare
	return out
}

func (out *call) advance() {
	c := out.client
	if c.cut != nil {
		c.hold(out)
		return
	}
	if out.served {
		out.nextSpare, c.server.spare = c.server.spare, out
		out.done(out.result, out.err)
		return
	}
	c.pending--
	out.served = true
	out.result, out.err = c.serve(&out.Request)
	if out.done != nil {
		out.from.After(c.server.config.Message, out.step)
	}
}

func (c *Client) serve(r *Request) (Object, error) {
	if !c.server.down && len(c.failures) == 0 {
		return c.apply(r)
	}
	return c.serveWithFaults(r)
}

func (c *Client) apply(r *Request) (Object, error) {
	by := Author{Name: c.process.Name(), Basis: r.Basis}
	if r.Backend != nil {
		return r.Backend.Serve(by, r)
	}
	return c.server.Store.Serve(by, r)
}

func (c *Client) serveWithFaults(r *Request) (Object, error) {
	k, name := c.server.thread.Kernel(), c.process.Name()
	note := failureNote{verb: r.Verb, resource: r.Resource, object: r.Object, err: ErrUnavailable}
	if !c.server.down || r.Resource == spec.LoadBalancers {
		f := c.failure(r)
		if f == nil {
			return c.apply(r)
		}
		if f.Applied {
			_, err := c.apply(r)
			note.applied = err == nil
		}
		if !f.Applied || r.Verb == spec.RequestList || r.Verb == spec.RequestWatch {
			k.Because(f.Cause)
		}
		note.err = ErrInjected
	}
	sim.EmitAs(k, name, sim.Kind(spec.APIFailed), r.Object, note)
	return nil, note.err
}
