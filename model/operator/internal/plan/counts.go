package plan

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"time"

	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/scenarios/spec"
)

const (
	// stride is a large step in a count, and largestCount the most that passes for a count of objects.
	stride, largestCount = 10, 20
	// countsPerSubject is how many of an object's counts are changed.
	countsPerSubject = 3
	// breather is the time that an edit is given to take effect, and hurry the time that it is not.
	breather, hurry = 15 * time.Second, time.Second
)

var countNames = regexp.MustCompile(`(?i)(replicas?|size|count|instances|members|shards|nodes|workers|servers|brokers)$`)

// count is a number in an object's spec.
type count struct {
	n int
	// patch is the merge patch, from the field that was searched, that gives it another value.
	patch func(n int) any
}

// countsIn finds them in decoded JSON.
func countsIn(name string, decoded any) (counts []count) {
	within := func(part []count, wrap func(any) any) {
		for _, c := range part {
			counts = append(counts, count{c.n, func(n int) any { return wrap(c.patch(n)) }})
		}
	}
	switch v := decoded.(type) {
	case float64:
		if n := int(v); countNames.MatchString(name) && float64(n) == v && n >= 0 && n <= largestCount {
			return []count{{n, func(n int) any { return n }}}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			within(countsIn(key, v[key]), func(part any) any { return map[string]any{key: part} })
		}
	case []any:
		// A merge patch replaces a list whole.
		for i, item := range v {
			within(countsIn("", item), func(part any) any { return slices.Replace(slices.Clone(v), i, i+1, merged(item, part)) })
		}
	}
	return counts
}

func merged(decoded, patch any) any {
	fields, isObject := decoded.(map[string]any)
	changes, _ := patch.(map[string]any)
	if !isObject {
		return patch
	}
	fields = maps.Clone(fields)
	for key, change := range changes { //maporder:ok it fills a map
		fields[key] = merged(fields[key], change)
	}
	return fields
}

// changedCounts raise and lower each count of each custom resource: with no fault, and while
// the cache of each kind that the operators write lags behind the last edit.
func (s *Survey) changedCounts() (plans [][]spec.Step) {
	var stories [][]spec.Step
	for _, subject := range s.Subjects {
		stories = append(stories, s.edits(subject)...)
	}
	var lagging [][]spec.Step
	for _, feed := range s.writtenFeeds() {
		for _, story := range stories {
			lag := spec.Step{At: story[len(story)-1].At, Action: disrupt(spec.VerbDelay, feed, blindness)}
			if lag.At-story[0].At < blindness {
				lag.At = story[0].At
			}
			lagging = append(lagging, append([]spec.Step{lag}, story...))
		}
	}
	return append(lagging, stories...)
}

// edits come after the scenario's own actions or, if those delete the subject, soon after it appears.
func (s *Survey) edits(subject generate.Subject) (stories [][]spec.Step) {
	var object struct{ Spec any }
	document, exists := s.history.LastVersion(subject.Object.Ref())
	if _, custom := subject.Object.(spec.Other); !custom || json.Unmarshal(document, &object) != nil {
		return nil
	}
	at := subject.Since + age
	if exists {
		at = s.actBefore(s.trace.Events[len(s.trace.Events)-1].ID) + breather
	}
	counts := countsIn("", object.Spec)
	for _, c := range counts[:min(len(counts), countsPerSubject)] {
		set := func(after time.Duration, n int) spec.Step {
			patch, _ := json.Marshal(map[string]any{"spec": c.patch(n)}) // It was decoded from JSON.
			return spec.Step{At: at + after, Action: spec.Set{Target: spec.Selection{Ref: subject.Object.Ref()}, Changes: []spec.Change{spec.SetFields(patch)}}}
		}
		stories = append(stories,
			[]spec.Step{set(0, c.n+stride)},
			[]spec.Step{set(0, c.n+stride), set(breather, c.n)},
			[]spec.Step{set(0, c.n+1), set(hurry, c.n+2)})
		if c.n > 0 {
			stories = append(stories, []spec.Step{set(0, c.n-1)})
		}
	}
	return stories
}

// writtenFeeds lists the feeds of the kinds that the operators write, in the order of the writes.
func (s *Survey) writtenFeeds() (feeds []spec.Pattern) {
	for _, w := range s.Writes {
		for _, feed := range s.feedsOf(w) {
			if !slices.Contains(feeds, feed) {
				feeds = append(feeds, feed)
			}
		}
	}
	return feeds
}
