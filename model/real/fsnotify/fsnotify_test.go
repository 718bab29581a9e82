package fsnotify

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
)

func watch(t *testing.T, path string) *Watcher {
	t.Helper()
	w, err := NewWatcher()
	if err == nil {
		err = w.Add(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestOnlyTheFoldersWatchersHear(t *testing.T) {
	dir := t.TempDir()
	w, other := watch(t, dir+"/"), watch(t, t.TempDir())
	event := Event{Name: filepath.Join(dir, "pod.yaml"), Op: Create | Write}
	if n := Send(event); n != 1 || <-w.Events != event || len(other.Events) != 0 {
		t.Errorf("%d watchers took %s", n, event)
	}
	if n := Send(Event{Name: filepath.Join(dir, "deeper", "pod.yaml"), Op: Write}); n != 0 {
		t.Errorf("%d watchers took an event from a subfolder", n)
	}
	err := w.Remove(dir)
	if err != nil || Send(event) != 0 || !errors.Is(w.Remove(dir), ErrNonExistentWatch) {
		t.Errorf("the watch outlived Remove (%v)", err)
	}
}

func TestADeafWatcherOverflows(t *testing.T) {
	dir := t.TempDir()
	w, taken := watch(t, dir), 0
	for range backlog + 3 {
		taken += Send(Event{Name: dir, Op: Chmod})
	}
	if taken != backlog || !errors.Is(<-w.Errors, ErrEventOverflow) {
		t.Errorf("it took %d events", taken)
	}
}

func TestAddRefuses(t *testing.T) {
	dir := t.TempDir()
	w := watch(t, dir)
	err := w.Add(filepath.Join(dir, "missing"))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path: %v", err)
	}
	err = errors.Join(w.Close(), w.Close())
	if err != nil || !errors.Is(w.Add(dir), ErrClosed) || Send(Event{Name: dir, Op: Write}) != 0 {
		t.Errorf("a closed watcher still works (%v)", err)
	}
}
