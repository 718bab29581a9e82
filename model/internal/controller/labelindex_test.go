package controller

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

func TestLabelIndexAgreesWithAScan(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "c"})
	selectors := rapid.SampledFrom([]string{"", "a=a", "a==b,b=c", "a in (b)", "a in (a,b)", "a!=a", "b notin (c),c=a", "!c", "c"})
	rapid.Check(t, func(t *rapid.T) {
		store := api.NewStore(sim.New(sim.Seed(1), nil), true)
		var index LabelIndex
		var pods api.Table[*api.Pod]
		for range 20 {
			key := store.Key(spec.Ref{Kind: spec.KindPod, Namespace: word.Draw(t, "namespace"), Name: word.Draw(t, "name")})
			var pod *api.Pod
			if rapid.IntRange(0, 3).Draw(t, "stays") > 0 {
				pod = &api.Pod{Meta: api.Meta{Key: key, Labels: rapid.MapOfN(word, word, 0, 2).Draw(t, "labels")}}
			}
			index.Put(key, pod)
			*pods.At(key) = pod
			selector, err := labels.Parse(selectors.Draw(t, "selector"))
			if err != nil {
				t.Fatal(err)
			}
			want := slices.DeleteFunc(slices.Clone(pods.Values()), func(p *api.Pod) bool {
				return p == nil || p.Key.Namespace != key.Namespace || !selector.Matches(p.Labels)
			})
			if got := index.Select(key.Namespace, selector); !slices.Equal(got, want) {
				t.Fatalf("%d pods match %q, want %d", len(got), selector, len(want))
			}
		}
	})
}
