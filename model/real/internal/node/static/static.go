// Package static puts a node's static pods where its kubelet's own sources find them:
// in a folder, and behind a URL.
package static

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/sim"
)

// encode spells a manifest out. One that is broken ends halfway.
func encode(manifest runtime.Object, broken bool) []byte {
	data, err := json.Marshal(manifest)
	if err != nil {
		panic(err)
	}
	if broken {
		return data[:len(data)/2]
	}
	return data
}

// connects reports whether a read gets through, and shows that in the feed's lane.
func connects(k *sim.Kernel, origin *source.Origin) bool {
	if origin.Feed.Disconnected() {
		annotate.State(k, origin.Feed.Name, "retrying", sim.Down)
		return false
	}
	annotate.State(k, origin.Feed.Name, "read", sim.Healthy)
	return true
}
