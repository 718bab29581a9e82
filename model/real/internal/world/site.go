package world

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
)

const kubernetes = "k8s.io/kubernetes/"

// Site is a place in the code.
type Site runtime.Frame

// String is the function with its file and line. A file of k8s.io/kubernetes is
// given from the root of its repository, and any other after its package's path.
func (s Site) String() string {
	folder, name := path.Split(s.Function)
	pkg, function, _ := strings.Cut(name, ".")
	function = strings.NewReplacer("(*", "", ")", "").Replace(function)
	return fmt.Sprintf("%s (%s:%d)", function, strings.TrimPrefix(folder+pkg, kubernetes)+"/"+path.Base(s.File), s.Line)
}

// Caller is the innermost call on the goroutine's stack, by its function's full name,
// that is wanted. It reports whether there is one.
func Caller(wanted func(function string) bool) (Site, bool) {
	var calls [64]uintptr
	frames := runtime.CallersFrames(calls[:runtime.Callers(2, calls[:])])
	for {
		frame, more := frames.Next()
		if wanted(frame.Function) {
			return Site(frame), true
		}
		if !more {
			return Site{}, false
		}
	}
}

// InKubernetes reports whether a function is one of k8s.io/kubernetes.
func InKubernetes(function string) bool { return strings.HasPrefix(function, kubernetes) }

// relays begin the names of the functions that make a request on another's behalf.
var relays = []string{
	kubernetes + "pkg/controller.", kubernetes + "pkg/controller/replication.", kubernetes + "pkg/util/",
	kubernetes + "pkg/controller/garbagecollector.(*GarbageCollector).deleteObject",
	kubernetes + "pkg/controller/statefulset.(*realStatefulPodControlObjectManager)",
}

// requestSite is the function of Kubernetes that wants the calling goroutine's request
// made, or empty. It ends a phrase, in brackets.
func requestSite() string {
	site, found := Caller(func(function string) bool {
		return InKubernetes(function) && !slices.ContainsFunc(relays, func(relay string) bool { return strings.HasPrefix(function, relay) })
	})
	if !found {
		return ""
	}
	function, place, _ := strings.Cut(strings.TrimSuffix(site.String(), ")"), " (")
	function, _, _ = strings.Cut(function, ".func")
	return function + ", " + place
}
