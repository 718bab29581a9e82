package lanes

import (
	"path"
	"slices"
	"strings"

	"example.com/simrun/report/internal/story"
	"example.com/simrun/sim"
)

// workload names the one that some boards are about, or is empty.
type workload string

// covers reports whether an object is the workload, or is named as its pods are.
func (w workload) covers(object string) bool {
	return w != "" && (object == string(w) || strings.HasPrefix(object, "pod/") && strings.HasPrefix(path.Base(object), path.Base(string(w))+"-"))
}

// lead puts first the stories that bear on the workload, each told by a violation that does.
func (w workload) lead(t *sim.Trace, stories []story.Story) []story.Story {
	if w == "" {
		return stories
	}
	names := func(e sim.Event) bool { return w.covers(e.Object) }
	bears := func(violation sim.Event) bool {
		return names(violation) || slices.ContainsFunc(story.Of(t, violation).Steps, names)
	}
	var own, others []story.Story
	for _, s := range stories {
		violations := append([]sim.Event{s.Event}, s.Like...)
		i := slices.IndexFunc(violations, bears)
		if i < 0 {
			others = append(others, s)
			continue
		}
		s = story.Of(t, violations[i])
		s.Like = slices.Delete(violations, i, i+1)
		own = append(own, s)
	}
	return append(own, others...)
}
