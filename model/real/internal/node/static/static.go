// Package static puts a node's static pods where its kubelet's own sources find them:
// in a folder, and behind a URL.
package static

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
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

// Current reports whether a reading has all of an origin's manifests, as they are now.
func Current(origin *source.Origin, read source.Pods) bool {
	pods, _ := origin.Revision(origin.Latest())
	return len(pods) == len(read) && !slices.ContainsFunc(read, func(pod *api.Pod) bool {
		now := pods.Get(pod.Key)
		return now == nil || now.UID != pod.UID
	})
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
