// Package fsnotify takes the place of github.com/fsnotify/fsnotify in simrun-real.
//
// It asks nothing of the operating system. The engine changes a file and then calls
// Send, so the event arrives at a known virtual time, or not at all.
package fsnotify

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Op is a set of changes to a file.
type Op uint32

// The changes, with the values that the library gives them.
const (
	Create Op = 1 << iota
	Write
	Remove
	Rename
	Chmod
)

// Has reports whether op and other have a change in common.
func (op Op) Has(other Op) bool { return op&other != 0 }

func (op Op) String() string {
	var names []string
	for bit, name := range []string{"CREATE", "WRITE", "REMOVE", "RENAME", "CHMOD"} {
		if op.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, "|")
}

// Event says what happened to the file at the path Name.
type Event struct {
	Name string
	Op   Op
}

// Has reports whether the event includes a change in op.
func (e Event) Has(op Op) bool { return e.Op.Has(op) }

func (e Event) String() string { return fmt.Sprintf("%s %q", e.Op, e.Name) }

// The errors that callers of the library tell apart.
var (
	ErrNonExistentWatch = errors.New("fsnotify: the path is not watched")
	ErrClosed           = errors.New("fsnotify: the watcher is closed")
	ErrEventOverflow    = errors.New("fsnotify: events were lost")
)

// backlog is how many unread events a watcher keeps.
const backlog = 256

// Watcher receives the events of the files and folders that were added to it.
type Watcher struct {
	Events chan Event
	Errors chan error

	// paths are clean. It is nil once the watcher is closed.
	paths map[string]bool
}

var (
	// mu guards open and every watcher's paths. Nothing blocks while it is held,
	// so a killed process never takes it to its grave.
	mu sync.Mutex
	// open is in the order of creation.
	open []*Watcher
)

// NewWatcher returns a watcher that watches nothing yet.
func NewWatcher() (*Watcher, error) {
	w := &Watcher{Events: make(chan Event, backlog), Errors: make(chan error, 1), paths: map[string]bool{}}
	mu.Lock()
	defer mu.Unlock()
	open = append(open, w)
	return w, nil
}

// Add watches a file, or the files directly in a folder. The path must exist.
func (w *Watcher) Add(path string) error {
	_, err := os.Stat(path)
	if err != nil {
		return err
	}
	mu.Lock()
	defer mu.Unlock()
	if w.paths == nil {
		return ErrClosed
	}
	w.paths[filepath.Clean(path)] = true
	return nil
}

// Remove undoes Add.
func (w *Watcher) Remove(path string) error {
	path = filepath.Clean(path)
	mu.Lock()
	defer mu.Unlock()
	if !w.paths[path] {
		return fmt.Errorf("%w: %s", ErrNonExistentWatch, path)
	}
	delete(w.paths, path)
	return nil
}

// WatchList returns the watched paths, sorted.
func (w *Watcher) WatchList() []string {
	mu.Lock()
	defer mu.Unlock()
	return slices.Sorted(maps.Keys(w.paths))
}

// Close ends all watches and closes both channels.
func (w *Watcher) Close() error {
	mu.Lock()
	defer mu.Unlock()
	if w.paths == nil {
		return nil
	}
	w.paths = nil
	open = slices.DeleteFunc(open, func(other *Watcher) bool { return other == w })
	close(w.Events)
	close(w.Errors)
	return nil
}

// Send gives the event to each watcher of the file or of its folder, as spelled in
// Add, and returns how many took it. It never blocks: a watcher that has stopped
// reading loses the event and gets ErrEventOverflow, as it would from inotify.
func Send(event Event) int {
	event.Name = filepath.Clean(event.Name)
	mu.Lock()
	defer mu.Unlock()
	taken := 0
	for _, w := range open {
		if !w.paths[event.Name] && !w.paths[filepath.Dir(event.Name)] {
			continue
		}
		switch {
		case len(w.Events) < cap(w.Events):
			w.Events <- event
			taken++
		case len(w.Errors) == 0:
			w.Errors <- ErrEventOverflow
		}
	}
	return taken
}
