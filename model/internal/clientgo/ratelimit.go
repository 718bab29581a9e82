package clientgo

import (
	"time"

	"golang.org/x/time/rate"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/sim"
)

const (
	retryFirst  = 5 * time.Millisecond
	retryLimit  = 1000 * time.Second
	bucketRate  = 10
	bucketBurst = 100
)

// rateLimiter stands for workqueue.DefaultControllerRateLimiter: the longer of a
// delay that doubles for each key and the wait for a shared bucket.
type rateLimiter struct {
	clock    sim.Clock
	failures map[*api.Key]int
	bucket   *rate.Limiter
	// first and limit, unless zero, bound a delay that replaces the default, bucket and all.
	first, limit time.Duration
}

func (l *rateLimiter) when(key *api.Key) time.Duration {
	if l.bucket == nil {
		l.failures, l.bucket = map[*api.Key]int{}, rate.NewLimiter(bucketRate, bucketBurst)
	}
	const maxDoublings = 20 // past retryLimit, short of overflow
	doublings := min(l.failures[key], maxDoublings)
	l.failures[key]++
	if l.first > 0 {
		return min(l.first<<doublings, l.limit)
	}
	own := min(retryFirst<<doublings, retryLimit)
	now := l.clock.Now()
	return max(own, l.bucket.ReserveN(now, 1).DelayFrom(now))
}

func (l *rateLimiter) forget(key *api.Key) {
	if len(l.failures) > 0 {
		delete(l.failures, key)
	}
}
