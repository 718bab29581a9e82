// Package source models the kubelet's config layer: the file, http, etcd and API
// sources, and the merge that turns their lists into updates for the sync loop.
package source

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Set is a set of sources.
type Set uint8

var kinds = [...]spec.Source{spec.SourceFile, spec.SourceHTTP, spec.SourceEtcd, spec.SourceAPI}

// SetOf is the set that holds one source.
func SetOf(s spec.Source) Set {
	if i := slices.Index(kinds[:], s); i >= 0 {
		return 1 << i
	}
	return 0
}

// Has reports whether s holds all of other.
func (s Set) Has(other Set) bool { return s&other == other }

func (s Set) String() string {
	var names []string
	for i, kind := range kinds {
		if s&(1<<i) != 0 {
			names = append(names, string(kind))
		}
	}
	if n := len(names); n > 1 {
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
	return cmp.Or(strings.Join(names, ""), "no source")
}

// Origin is where one of a node's sources gets its pods. It outlives the kubelet.
// For a static source it holds the manifests; the API source's are in the store.
type Origin struct {
	Kind spec.Source
	Feed *api.Feed
	// Listener, unless nil, is the kubelet's ear for edits.
	Listener func(Edit)

	kernel    *sim.Kernel
	revisions []revision // never empty
}

// MirrorKey is the name under which the API has a static pod.
func MirrorKey(store *api.Store, static *api.Pod) *api.Key {
	return store.Key(spec.Ref{Kind: spec.KindPod, Namespace: static.Key.Namespace, Name: static.Key.Name + "-" + static.Node})
}

// Edit is the news that one manifest has changed.
type Edit struct {
	Key   *api.Key
	Event spec.WatchEvent
	// Revision is the number of the revision that it made.
	Revision int
	Cause    sim.EventID
}

// revision is the manifests as they stood from one time on.
type revision struct {
	at     time.Duration
	pods   Pods
	broken []*api.Key // manifests that cannot be parsed
}

// NewOrigin returns an origin with no manifests.
func NewOrigin(k *sim.Kernel, kind spec.Source, feed *api.Feed) *Origin {
	return &Origin{Kind: kind, Feed: feed, kernel: k, revisions: []revision{{at: api.LongAgo}}}
}

func (o *Origin) latest() *revision { return &o.revisions[len(o.revisions)-1] }

// Pods is the static pods that are meant to run.
func (o *Origin) Pods() Pods { return o.latest().pods }

// Repeats reports whether two readings are the same. For http, which compares what it fetches, a manifest that has been written again is.
func (o *Origin) Repeats(a, b Pods) bool {
	return slices.EqualFunc(a, b, func(a, b *api.Pod) bool { return a == b || (o.Kind == spec.SourceHTTP && a.UID == b.UID) })
}

// Seed adds a manifest to the state at the start.
func (o *Origin) Seed(pod *api.Pod) { o.latest().pods = o.Pods().With(pod.Key, pod) }

// Write replaces a manifest or, if pod is nil, removes it.
func (o *Origin) Write(key *api.Key, pod *api.Pod) {
	event := spec.Updated
	if pod == nil {
		event = spec.Deleted
	} else if o.Pods().Get(key) == nil {
		event = spec.Added
	}
	o.revise(key, event, revision{pods: o.Pods().With(key, pod), broken: o.latest().broken})
}

// SetBroken makes a manifest unparsable, or mends it.
func (o *Origin) SetBroken(key *api.Key, broken bool) {
	keys := slices.DeleteFunc(slices.Clone(o.latest().broken), func(k *api.Key) bool { return k == key })
	if broken {
		keys = append(keys, key)
	}
	o.revise(key, spec.Updated, revision{pods: o.Pods(), broken: keys})
}

func (o *Origin) revise(key *api.Key, event spec.WatchEvent, r revision) {
	r.at = o.kernel.Elapsed()
	o.revisions = append(o.revisions, r)
	if o.Listener != nil {
		o.Listener(Edit{Key: key, Event: event, Revision: o.Latest(), Cause: o.kernel.Cause()})
	}
}

// Latest is the number of the present revision.
func (o *Origin) Latest() int { return len(o.revisions) - 1 }

// Revision gives all the manifests of a revision, and those of them that cannot be parsed.
func (o *Origin) Revision(n int) (pods Pods, broken []*api.Key) {
	return o.revisions[n].pods, o.revisions[n].broken
}

// Served is the number of the revision that the feed serves now. first says that the
// kubelet has had no answer yet.
func (o *Origin) Served(first bool) int { return o.asOf(o.kernel.Elapsed() - o.Feed.Behind(first)) }

// ServedFrom is when the feed, as it lags now, comes to serve a revision.
func (o *Origin) ServedFrom(n int) time.Duration { return o.revisions[n].at + o.Feed.Behind(false) }

// asOf is the number of the revision that held at a time.
func (o *Origin) asOf(at time.Duration) int {
	n := len(o.revisions) - 1
	for n > 0 && o.revisions[n].at > at {
		n--
	}
	return n
}

// parsable is the pods whose manifests can be read.
func (r *revision) parsable() Pods {
	pods := r.pods
	for _, key := range r.broken {
		pods = pods.With(key, nil)
	}
	return pods
}
