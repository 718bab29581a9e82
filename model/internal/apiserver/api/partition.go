package api

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// These are client-go's.
const (
	// healthCheck is how long a silent connection lasts: HTTP/2's read idle timeout, and then its ping timeout.
	healthCheck = 30*time.Second + 15*time.Second
	dialTimeout = 30 * time.Second
)

// partition is a time in which nothing passes between a client and the server.
type partition struct {
	// loss is pending until the client gives up the connection that it had.
	loss   sim.Timer
	lossAt time.Duration
	// reset is set if the server has dropped that connection, which the client cannot yet know.
	reset bool
	held  []heldCall
}

// heldCall is a request, or a reply, that cannot get through.
type heldCall struct {
	*call
	timeout sim.Timer
}

// Partitioned reports whether the client is cut off from the server.
func (c *Client) Partitioned() bool { return c.cut != nil }

// SetPartitioned begins or ends a partition. Requests, replies and watch events wait for its
// end. Those that wait too long fail with ErrTimeout, and so does every watch if the
// connection is given up.
func (c *Client) SetPartitioned(cut bool) {
	switch {
	case cut == c.Partitioned():
	case cut:
		c.connect()
		c.cut = &partition{lossAt: c.uplink.Kernel().Elapsed() + healthCheck}
		c.cut.loss = c.uplink.At(c.cut.lossAt, func() { c.breakWatches(ErrTimeout) })
	default:
		c.mend()
	}
}

func (c *Client) mend() {
	p := c.cut
	c.cut = nil
	p.loss.Stop()
	for _, h := range p.held {
		h.timeout.Stop()
		switch {
		case h.served:
			h.from.After(c.server.config.Message, h.step)
		case h.from.Alive():
			c.uplink.After(c.server.config.Message, h.step)
		default: // Nobody is left to send it again.
			c.pending--
		}
	}
	if p.reset {
		c.breakWatches(ErrUnavailable)
	}
	for _, f := range c.feeds {
		for _, w := range f.watches {
			w.expect()
		}
	}
}

func (c *Client) breakWatches(err error) {
	for _, f := range c.feeds {
		f.breakWatches(err)
	}
}

func (c *Client) hold(out *call) {
	deadline := c.cut.lossAt
	if !c.cut.loss.Pending() {
		deadline = out.sent + dialTimeout
	}
	if out.Timeout > 0 {
		deadline = min(deadline, out.sent+out.Timeout)
	}
	c.cut.held = append(c.cut.held, heldCall{out, c.uplink.At(deadline, out.timeOut)})
}

func (out *call) timeOut() {
	c := out.client
	c.cut.held = slices.DeleteFunc(c.cut.held, func(h heldCall) bool { return h.call == out })
	if !out.served {
		c.pending--
	}
	if !out.from.Alive() {
		return
	}
	note := failureNote{verb: out.Verb, resource: out.Resource, object: out.Object, err: ErrTimeout}
	sim.EmitAs(c.uplink.Kernel(), c.process.Name(), sim.Kind(spec.APIFailed), out.Object, note)
	if out.done != nil {
		out.from.At(0, func() { out.done(nil, ErrTimeout) })
	}
}
