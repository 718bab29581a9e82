package guest

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/sim"
)

// maxFrames is how much of a stack is searched.
const maxFrames = 128

// libraries begins the name of each function between a program's call and a gate.
var libraries = []string{reflect.TypeFor[Life]().PkgPath() + ".", "runtime.", "internal/", "net/http.", "k8s.io/client-go/", "k8s.io/apimachinery/"}

// Site is the file and line of the calling goroutine's nearest frame that is no
// library's, or empty.
func (w *World) Site() string {
	if w.CallSite != nil {
		return w.CallSite()
	}
	var pcs [maxFrames]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		begins := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
		if !slices.ContainsFunc(libraries, begins) && !slices.ContainsFunc(w.Libraries, begins) {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}

// RecordedSite is [World.Site] in a recorded run. Any other is spared the cost.
func (w *World) RecordedSite() string {
	if !annotate.On(w.Kernel) {
		return ""
	}
	return w.Site()
}

// WithSite adds a file and line, if there is one, to a phrase.
func WithSite(text, site string) string {
	if site == "" {
		return text
	}
	return text + " (" + site + ")"
}

// Locate adds a site, if there is one, to the note of an event that has none yet.
func (w *World) Locate(id sim.EventID, site string) {
	if id == 0 || site == "" || !annotate.On(w.Kernel) {
		return
	}
	e := &w.Kernel.Trace().Events[id-1]
	if _, done := e.Note.(siteNote); !done {
		e.Note = siteNote{e.Note, site}
	}
}

type siteNote struct {
	note fmt.Stringer
	site string
}

func (n siteNote) String() string { return WithSite(n.note.String(), n.site) }
