package clientgo

import (
	"testing"
	"time"

	"github.com/benbjohnson/clock"

	"example.com/simrun/model/internal/apiserver/api"
)

// A reflector's wait doubles from 0.8 s to 30 s, may be up to twice that, and
// starts again two minutes after it last did, even if it has failed since.
func TestBackoff(t *testing.T) {
	mock := clock.NewMock()
	b := backoff{clock: mock, since: mock.Now()}
	for i, c := range []struct{ after, want time.Duration }{
		{0, 800 * time.Millisecond}, {time.Second, 1600 * time.Millisecond}, {time.Second, 3200 * time.Millisecond},
		{0, 6400 * time.Millisecond}, {0, 12800 * time.Millisecond}, {0, 25600 * time.Millisecond}, {0, 30 * time.Second},
		{118 * time.Second, 30 * time.Second}, {1, 800 * time.Millisecond}, {0, 1600 * time.Millisecond},
	} {
		mock.Add(c.after)
		if got := b.next(); got.Min != c.want || got.Max != 2*c.want {
			t.Errorf("wait %d is %s..%s, want %s..%s", i+1, got.Min, got.Max, c.want, 2*c.want)
		}
	}
}

// A key's delay doubles from 5 ms to 1,000 s, apart from other keys', until it is
// forgotten.
func TestRateLimiterDoublesForEachKey(t *testing.T) {
	l, a, b := rateLimiter{clock: clock.NewMock()}, &api.Key{}, &api.Key{}
	want := 5 * time.Millisecond
	for i := range 80 {
		if got := l.when(a); got != want {
			t.Fatalf("delay %d is %s, want %s", i+1, got, want)
		}
		want = min(2*want, 1000*time.Second)
	}
	other := l.when(b)
	l.forget(a)
	if forgotten := l.when(a); other != 5*time.Millisecond || forgotten != other {
		t.Errorf("another key waits %s and a forgotten one %s, want 5ms", other, forgotten)
	}
}

// All keys share a bucket of 100 retries, which refills at ten a second.
func TestRateLimiterSharesABucket(t *testing.T) {
	mock := clock.NewMock()
	l := rateLimiter{clock: mock}
	retry := func(times int, want time.Duration) {
		t.Helper()
		for range times {
			if got := l.when(&api.Key{}); got != want {
				t.Fatalf("a first retry waits %s, want %s", got, want)
			}
		}
	}
	retry(100, 5*time.Millisecond)
	retry(1, 100*time.Millisecond)
	retry(1, 200*time.Millisecond)
	mock.Add(time.Second)
	retry(8, 5*time.Millisecond)
	retry(1, 100*time.Millisecond)
}
