package api

import (
	"errors"
	"testing"
	"time"
)

func TestARequestWaitsOutAPartitionOrTimesOut(t *testing.T) {
	for name, c := range map[string]struct {
		sent, timeout, mended, answered time.Duration
		err                             error
	}{
		"a short partition":           {0, 0, 20 * time.Second, 20 * time.Second, nil},
		"its own timeout":             {time.Second, 10 * time.Second, 20 * time.Second, 11 * time.Second, ErrTimeout},
		"the connection is given up":  {time.Second, 0, time.Minute, 45 * time.Second, ErrTimeout},
		"a new connection":            {50 * time.Second, 0, 2 * time.Minute, 80 * time.Second, ErrTimeout},
		"a new connection that holds": {50 * time.Second, 0, time.Minute, time.Minute, nil},
	} {
		r := newReader()
		client, thread := r.feed.client, r.process.Thread()
		request := Delete(r.key, DeleteOptions{})
		request.Timeout = c.timeout
		var answered time.Duration
		var err error
		client.SetPartitioned(true)
		thread.At(c.mended, func() { client.SetPartitioned(false) })
		thread.At(c.sent, func() {
			client.Call(thread, request, func(_ Object, got error) { answered, err = r.kernel.Elapsed(), got })
		})
		r.kernel.Run(time.Hour, 1<<20)
		if !errors.Is(err, c.err) || answered.Truncate(time.Second) != c.answered || (r.key.current == nil) != (err == nil) || !client.Idle() {
			t.Errorf("%s: %v at %s; deleted %t, idle %t", name, err, answered, r.key.current == nil, client.Idle())
		}
	}
}

func TestAWatchAcrossAPartition(t *testing.T) {
	for name, c := range map[string]struct {
		seconds, seen int
		outage        bool
		broken        error
	}{
		"a short one delays its events": {seconds: 10, seen: 10},
		"a long one breaks it":          {seconds: 50, broken: ErrTimeout},
		"an outage shows at its end":    {seconds: 10, outage: true, broken: ErrUnavailable},
	} {
		r := newReader()
		r.listAndWatch()
		r.wait()
		r.feed.client.SetPartitioned(true)
		r.server.SetOutage(c.outage)
		r.write(c.seconds)
		if len(r.seen) > 0 || errors.Is(r.broken, ErrUnavailable) {
			t.Errorf("%s: %d events and the error %v got through", name, len(r.seen), r.broken)
		}
		r.feed.client.SetPartitioned(false)
		r.wait()
		if len(r.seen) != c.seen || !errors.Is(r.broken, c.broken) {
			t.Errorf("%s: %d events, and the error %v", name, len(r.seen), r.broken)
		}
	}
}

func TestARestartExpiresEveryEarlierWatch(t *testing.T) {
	r := newReader()
	from := r.server.Store.Version()
	r.server.ResetWatchCache()
	r.feed.Watch(r.topic, from, r)
	r.wait()
	if !errors.Is(r.broken, ErrExpired) {
		t.Errorf("resuming gives %v", r.broken)
	}
	r.broken = nil
	r.listAndWatch()
	r.wait()
	if r.broken != nil || !r.watch.Current() {
		t.Errorf("after a new list: %v", r.broken)
	}
}
