package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func pace() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func awaitPace(t *testing.T, want uint64) {
	t.Helper()
	for range 1000 {
		if runtime.GC(); pace() == want {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("the pace is %d%%, want %d%%", pace(), want)
}

func TestPaceFollowsTheLiveHeap(t *testing.T) {
	before := pace()
	t.Setenv("GOGC", "100")
	if Pace(); pace() != before {
		t.Fatalf("the pace is %d%% despite GOGC", pace())
	}
	t.Setenv("GOGC", "")
	Pace()
	awaitPace(t, 100*slack/floor)
	cluster := make([]byte, 3*slack)
	awaitPace(t, leastPercent)
	runtime.KeepAlive(cluster)
	awaitPace(t, 100*slack/floor)
}
