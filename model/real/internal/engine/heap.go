package engine

import (
	"runtime"
	"runtime/metrics"
)

// headroom is the least garbage that is worth a collection.
const headroom = 128 << 20

// heap collects garbage, which the overlaid runtime does only when told to.
type heap struct {
	live uint64 // after the last collection
}

// tend collects once there may be as much garbage as there was live data.
func (h *heap) tend() {
	if heapSize() < h.live+max(h.live, headroom) {
		return
	}
	runtime.GC()
	h.live = heapSize()
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
