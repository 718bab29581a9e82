package static

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/host/guest"
	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/timing"
	"example.com/simrun/model/real/internal/node/version"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// operations is what inotify makes of each edit.
var operations = map[spec.WatchEvent]fsnotify.Op{spec.Added: fsnotify.Create, spec.Updated: fsnotify.Write, spec.Deleted: fsnotify.Remove}

// Folder is a node's manifest directory. It outlives the kubelet.
type Folder struct {
	// Path is relative, since a static pod's UID is a hash of its file's.
	Path     string
	origin   *source.Origin
	config   *timing.Config
	versions *version.Index
	// disk goes on while the kubelet is paused.
	disk sim.Thread

	// pods and broken are the revision that is on disk.
	pods   source.Pods
	broken []*api.Key
	life   *guest.Life
	// edits are on their way to the present life.
	edits []source.Edit
	// carried counts its readings that have yet to arrive.
	carried int
	next    sim.Timer // to catch up
}

// NewFolder returns a folder that is made at the first Open.
func NewFolder(path string, disk sim.Thread, origin *source.Origin, config *timing.Config, versions *version.Index) *Folder {
	f := &Folder{Path: path, disk: disk, origin: origin, config: config, versions: versions}
	origin.Feed.ReplicaChanged = f.catchUp
	return f
}

// Open readies the folder for a new life, which is about to read it.
func (f *Folder) Open(life *guest.Life) {
	f.life, f.edits, f.carried = life, nil, 0
	must(os.MkdirAll(f.Path, 0o700))
	f.show(f.origin.Served(true))
}

// Edited follows an edit of the origin. A feed that is cut off or stale has no events,
// which leaves the edit to a later scan.
func (f *Folder) Edited(e source.Edit) {
	if f.life == nil || !f.life.Alive() {
		return
	}
	served := f.origin.Served(false)
	f.show(served)
	if served == e.Revision && !f.origin.Feed.Disconnected() {
		f.edits = append(f.edits, e)
		f.origin.Feed.Wire.Thread().After(f.config.Disk, f.notify)
	}
}

func (f *Folder) notify() {
	e := f.edits[0]
	f.edits = f.edits[1:]
	f.life.Kernel.Because(e.Cause)
	if f.origin.Feed.Loses(e.Event) {
		e.EmitDropped(f.origin.Feed.Wire.Thread())
		return
	}
	fsnotify.Send(fsnotify.Event{Name: f.file(e.Key), Op: operations[e.Event]})
	f.life.Bubble.Settle()
}

// Carry takes a reading that the kubelet has made over the feed's wire. arrive is told
// how many manifests the reading left out, unless the feed is cut off: then lost is called.
func (f *Folder) Carry(read source.Pods, arrive func(skipped int), lost func()) {
	skipped := 0
	for _, key := range f.broken {
		if f.pods.Get(key) != nil && read.Get(key) == nil {
			skipped++
		}
	}
	f.carried++
	f.origin.Feed.Wire.Thread().After(f.config.Disk, func() {
		f.carried--
		if connects(f.life.Kernel, f.origin) {
			arrive(skipped)
		} else {
			lost()
		}
	})
}

// Busy reports whether an event or a reading is on its way. Edits that undo each other are news too.
func (f *Folder) Busy() bool { return len(f.edits) > 0 || f.carried > 0 }

// Intact is the pod whose manifest is in a file, or nil if that is broken or gone.
func (f *Folder) Intact(path string) *api.Pod {
	for _, pod := range f.pods {
		if f.file(pod.Key) == path && !slices.Contains(f.broken, pod.Key) {
			return pod
		}
	}
	return nil
}

// show puts a revision on disk, and the later ones as the feed comes to serve them.
func (f *Folder) show(revision int) {
	pods, broken := f.origin.Revision(revision)
	for _, old := range f.pods {
		if pods.Get(old.Key) == nil {
			must(os.Remove(f.file(old.Key)))
		}
	}
	for _, pod := range pods {
		torn := slices.Contains(broken, pod.Key)
		if pod != f.pods.Get(pod.Key) || torn != slices.Contains(f.broken, pod.Key) {
			must(os.WriteFile(f.file(pod.Key), encode(f.versions.Manifest(pod, spec.SourceFile), torn), 0o600))
		}
	}
	f.pods, f.broken = pods, broken
	f.next.Stop()
	if revision < f.origin.Latest() {
		f.next = f.disk.At(f.origin.ServedFrom(revision+1), f.catchUp)
	}
}

func (f *Folder) catchUp() {
	if f.life != nil && f.life.Alive() {
		f.show(f.origin.Served(false))
	}
}

// file is named by a hash, since a pod's name may be too long for a file's.
func (f *Folder) file(key *api.Key) string {
	return filepath.Join(f.Path, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(key.Path))))
}

func must(err error) {
	if err != nil {
		panic(fmt.Errorf("cannot write in the run's folder: %w", err))
	}
}
