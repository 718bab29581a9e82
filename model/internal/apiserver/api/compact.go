package api

import (
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

const (
	// defaultHistory is the API server's --etcd-compaction-interval.
	defaultHistory = 5 * time.Minute
	// compactFrom is the length below which a log is left alone.
	compactFrom = 64
)

// KeepHistory has every topic remember at least so much of its past, for a
// lagging replica to serve.
func (s *Store) KeepHistory(d time.Duration) { s.history = max(s.history, d) }

// bookmark is the version from which a feed will watch, while it has no open
// watch: between a list and its watch, or after a watch has broken.
type bookmark struct {
	feed    *Feed
	wire    sim.Thread
	version Version
}

func (t *Topic) setBookmark(f *Feed, wire sim.Thread, version Version) {
	t.clearBookmark(f)
	t.bookmarks = append(t.bookmarks, bookmark{f, wire, version})
}

func (t *Topic) clearBookmark(f *Feed) {
	t.bookmarks = slices.DeleteFunc(t.bookmarks, func(b bookmark) bool { return b.feed == f })
}

// compact drops the changes that are older than the store's history, and that no
// live watch or bookmark still needs. A watch from before them has expired.
func (t *Topic) compact() {
	horizon := t.store.kernel.Elapsed() - t.store.history
	old := 0
	for old < len(t.log) && t.log[old].At < horizon {
		old++
	}
	for _, w := range t.watches {
		if w.wire.Alive() {
			old = min(old, w.cursor-t.dropped)
		}
	}
	for _, b := range t.bookmarks {
		if b.wire.Alive() {
			old = min(old, t.after(b.version)-t.dropped)
		}
	}
	if old > 0 {
		t.compacted = t.log[old-1].Version
		t.log, t.dropped = slices.Delete(t.log, 0, old), t.dropped+old
	}
}

// Backdate makes all that has happened so far part of the start: no replica lags
// behind it, and a pod that is ready has long been so.
func (s *Store) Backdate() {
	for _, t := range s.kinds {
		for _, change := range t.log {
			change.At = LongAgo
		}
	}
	for _, t := range s.byNode { //maporder:ok each is changed by itself
		for _, change := range t.log {
			change.At = LongAgo
		}
	}
	for _, key := range s.Topic(spec.KindPod).keys {
		if pod := As[*Pod](key.current); pod != nil && pod.Status.Ready() {
			pod.Status.ReadySince = LongAgo
		}
	}
}
