package source

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/seeded"
	"example.com/simrun/scenarios/spec"
)

func TestMain(m *testing.M) { seeded.Main(m, 500) }

var (
	templates = map[byte]*api.Template{
		'1': api.NewTemplate(spec.Template{Image: "v1"}, nil),
		'2': api.NewTemplate(spec.Template{Image: "v2"}, nil),
	}
	deletion = &api.Deletion{}
	keys     = func() (keys [3]*api.Key) {
		for i := range keys {
			keys[i] = &api.Key{Ref: spec.Ref{Name: string(rune('a' + i))}, Index: i}
		}
		return keys
	}()
)

// list reads pods such as "a1 b2RD'": a name, an image, then R for running, D for
// being deleted, and a quote for a namesake with another UID.
func list(source spec.Source, text string) (pods Pods) {
	for word := range strings.FieldsSeq(text) {
		pod := &api.Pod{Template: templates[word[1]]}
		pod.Key, pod.UID = keys[word[0]-'a'], api.UID(SetOf(source))<<16+api.UID(word[0])<<1+api.UID(strings.Count(word, "'"))
		if strings.Contains(word, "R") {
			pod.Status.Phase = api.Running
		}
		if strings.Contains(word, "D") {
			pod.Deletion = deletion
		}
		pods = append(pods, pod)
	}
	return pods
}

func TestMerge(t *testing.T) {
	today := merger{incremental: true, emptySource: spec.EmptyAnnounced, firstBatch: spec.BatchSingle}
	with := func(edit func(*merger)) merger {
		m := today
		edit(&m)
		return m
	}
	for _, c := range []struct {
		name   string
		merger merger
		lists  []string
		want   string // for the last list
	}{
		{"an unchanged list says nothing", today, []string{"a1", "a1"}, ""},
		{"removals come first", today, []string{"a1 b1", "b2 c1"}, "REMOVE[a] ADD[c] UPDATE[b]"},
		{"a namesake is another pod", today, []string{"a1", "a1'"}, "REMOVE[a] ADD[a]"},
		{"graceful deletion and status have their own operations", today, []string{"a1 b1", "a1R b1D"}, "DELETE[b] RECONCILE[a]"},
		{"a pod that is already terminating is still added", today, []string{"", "a1RD"}, "ADD[a]"},
		{"an empty source is announced", today, []string{""}, "ADD[]"},
		{"but only once", today, []string{"", ""}, ""},
		{"before #15621 it was not", with(func(m *merger) { m.emptySource = spec.EmptyMerged }), []string{""}, ""},
		{"#18546 always led with an ADD", with(func(m *merger) { m.firstBatch = spec.BatchSplitAlways }), []string{"a1R"}, "ADD[] UPDATE[a]"},
		{"#19940 left out an empty one", with(func(m *merger) { m.firstBatch = spec.BatchSplit }), []string{"a1R"}, "UPDATE[a]"},
		{"yet still split a mixed batch", with(func(m *merger) { m.firstBatch = spec.BatchSplit }), []string{"a1R b1"}, "ADD[b] UPDATE[a]"},
		{"a snapshot precedes its updates", with(func(m *merger) { m.incremental = false }), []string{"a1", "a2 b1"}, "SET[a b] UPDATE[a]"},
		{"status makes no snapshot", with(func(m *merger) { m.incremental = false }), []string{"a1", "a1R"}, ""},
	} {
		var got []string
		for _, text := range c.lists {
			got = nil
			for _, u := range c.merger.merge(nil, spec.SourceAPI, list(spec.SourceAPI, text)) {
				var names []string
				for _, pod := range u.Pods {
					names = append(names, pod.Key.Name)
				}
				got = append(got, fmt.Sprint(u.Op, names))
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// view is what a consumer holds after some updates.
type view map[api.UID]string

func (v view) replay(updates []Update, withStatus bool) {
	for _, u := range updates {
		if u.Op == OpSet {
			clear(v)
		}
		for _, pod := range u.Pods {
			if v[pod.UID] = fmt.Sprint(pod.Source, pod.Template.Image, pod.Deleting(), withStatus && pod.Status.Phase == api.Running); u.Op == OpRemove {
				delete(v, pod.UID)
			}
		}
	}
}

// Whatever the sources say, the incremental stream, replayed, equals the merge's
// snapshot. But for status, so does the stream of the snapshot mode.
func TestIncrementalStreamEqualsSnapshot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		snapshots := merger{
			emptySource: rapid.SampledFrom([]spec.EmptySource{spec.EmptyMerged, spec.EmptyAnnounced}).Draw(t, "emptySource"),
			firstBatch:  rapid.SampledFrom([]spec.FirstBatch{spec.BatchSingle, spec.BatchSplit, spec.BatchSplitAlways}).Draw(t, "firstBatch"),
		}
		increments := snapshots
		increments.incremental = true
		full, specs, old := view{}, view{}, view{}
		for range rapid.IntRange(1, 12).Draw(t, "lists") {
			source := rapid.SampledFrom(kinds[:]).Draw(t, "source")
			pods := list(source, rapid.StringMatching(`(a[12]R?D?'? )?(b[12]R?D?'? )?(c[12]R?D?'?)?`).Draw(t, "pods"))
			updates := increments.merge(nil, source, pods)
			full.replay(updates, true)
			specs.replay(updates, false)
			old.replay(snapshots.merge(nil, source, pods), false)
			want := view{}
			want.replay([]Update{increments.snapshot("")}, true)
			if !maps.Equal(full, want) || !maps.Equal(specs, old) {
				t.Fatalf("replayed %v, snapshot %v, snapshot mode %v", full, want, old)
			}
		}
	})
}

// Handing on one changed pod gives what handing on the whole list would, even
// after lost events.
func TestOneChangeEqualsTheFullList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := merger{incremental: rapid.Bool().Draw(t, "incremental")}
		whole.merge(nil, spec.SourceAPI, nil)
		piecemeal := whole
		var stored [len(keys)]api.Object
		var heard Pods
		for range rapid.IntRange(1, 12).Draw(t, "writes") {
			pod := list(spec.SourceAPI, rapid.StringMatching(`[abc][12]R?D?'?`).Draw(t, "pod"))[0]
			change := api.Change{Key: pod.Key, Old: stored[pod.Key.Index], New: pod}
			if change.Old != nil && rapid.Bool().Draw(t, "removed") {
				change.New = nil
			}
			stored[pod.Key.Index] = change.New
			if rapid.IntRange(0, 3).Draw(t, "lost") == 3 {
				continue
			}
			heard = heard.With(pod.Key, api.As[*api.Pod](change.New))
			got, want := piecemeal.mergeChange(nil, spec.SourceAPI, &change), whole.merge(nil, spec.SourceAPI, heard)
			if !reflect.DeepEqual(got, want) || !slices.Equal(*piecemeal.stored(spec.SourceAPI), heard) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
