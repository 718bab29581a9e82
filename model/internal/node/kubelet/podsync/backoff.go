package podsync

import (
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/scenarios/spec"
)

// backoffExpiry is how long a container must run for its back-off to be forgotten.
const backoffExpiry = 600 * time.Second

// backoff is an entry of crashLoopBackOff, which a restart of the kubelet loses.
type backoff struct {
	key            backoffKey
	delay, updated time.Duration
}

// backoffKey stands for GetBackoffKey. So a new image or a resize starts afresh.
type backoffKey struct {
	pod      api.UID
	index    int
	image    string
	requests spec.Resources
}

// lastExit is how the newest of the container's runs that the pod cache has as exited ended, or nil.
func (c *container) lastExit() *cri.Exit {
	switch {
	case c.run == nil:
		return nil
	case c.state == api.ContainerTerminated:
		return &cri.Exit{Code: c.run.ExitCode, At: c.run.FinishedAt}
	}
	return c.run.Before
}

// doBackOff reports whether the container's start must wait. If it need not, the start counts as made.
func (c *container) doBackOff() bool {
	p, l, exit := c.pod, c.pod.loop, c.exit
	was := c.backedOff
	c.backedOff = false
	if exit == nil {
		return false
	}
	key := backoffKey{pod: p.uid, index: c.index, image: c.definition(p.active).Image}
	if c.index == p.firstApp() {
		key.requests = p.requests
	}
	l.backoffs = slices.DeleteFunc(l.backoffs, func(b backoff) bool { return l.now()-b.updated > backoffExpiry })
	i := slices.IndexFunc(l.backoffs, func(b backoff) bool { return b.key == key })
	limit := l.Config.CrashBackOffMax.Max
	if i < 0 {
		l.backoffs = append(l.backoffs, backoff{key, min(l.Config.CrashBackOff.Max, limit), l.now()})
		return false
	}
	b := &l.backoffs[i]
	if l.now()-exit.At >= b.delay {
		b.delay, b.updated = min(2*b.delay, limit), l.now()
		return false
	}
	if until := exit.At + b.delay; p.retryAt == 0 || until < p.retryAt {
		p.retryAt = until
	}
	c.backedOff, p.failed = true, true
	if !was {
		p.emit(spec.PodBackOff, "waits until "+b.delay.String()+" after its exit before restarting ", " (CrashLoopBackOff)")
	}
	return true
}
