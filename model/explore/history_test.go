package explore_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

func splitBatchStory(t *testing.T) *spec.Scenario {
	t.Helper()
	text, _ := scenarios.Read("split-first-batch")
	s, err := spec.Parse("split-first-batch", text)
	if err != nil {
		t.Fatal(err)
	}
	s.Runs = 40
	return s
}

// One scenario meets three bugs, each brought in and mended by its own change.
func TestHistoryNamesTheChanges(t *testing.T) {
	s := splitBatchStory(t)
	h, err := explore.History(t.Context(), s, s.Base, explore.HistoryOptions{})
	if err != nil || len(h.Eras) != len(spec.Eras()) {
		t.Fatalf("%d eras, %v", len(h.Eras), err)
	}
	var flips []string
	for _, flip := range h.Flips {
		if slices.Contains(flip.Breaks, spec.NoPrematureKill) {
			flips = append(flips, flip.Change+" breaks")
		}
		if slices.Contains(flip.Mends, spec.NoPrematureKill) {
			flips = append(flips, flip.Change+" mends")
		}
	}
	if want := []string{"2994 mends", "13003 breaks", "15167 mends", "18546 breaks", "23141 mends"}; !slices.Equal(flips, want) {
		t.Errorf("flips are %q, want %q", flips, want)
	}
	for i, era := range spec.Eras() {
		s.Variants = []spec.Variant{{Era: era, Checks: s.Base.Checks}}
		alone, err := model.Run(t.Context(), s, model.Options{})
		if err != nil || h.Eras[i].Era != era || !maps.Equal(h.Eras[i].Violated, alone.Variants[0].Violated) {
			t.Errorf("history has %+v, which a run in %s does not give (%v)", h.Eras[i], era, err)
		}
	}
}

func TestHistoryHasNoFlipWithoutAVerdict(t *testing.T) {
	s := splitBatchStory(t)
	h, err := explore.History(t.Context(), s, s.Base, explore.HistoryOptions{Budget: 20})
	if err != nil || len(h.Flips) > 0 || h.Eras[0].Incomplete == "" {
		t.Errorf("%+v, %v", h, err)
	}
}

func TestHistoryKeepsItsErasWhenCancelled(t *testing.T) {
	s := splitBatchStory(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	h, err := explore.History(ctx, s, s.Base, explore.HistoryOptions{Progress: func(eras int) {
		if eras == 3 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || len(h.Eras) != 3 {
		t.Errorf("%d eras, %v", len(h.Eras), err)
	}
}

// Of a release's several changes, the one that mends a flaw is named.
func TestHistoryNamesTheChangeInALaterRelease(t *testing.T) {
	text, _ := scenarios.Read("cache-lags-past-expiry")
	s, err := spec.Parse("cache-lags-past-expiry", text)
	if err != nil {
		t.Fatal(err)
	}
	s.Runs = 5
	h, err := explore.History(t.Context(), s, s.Base, explore.HistoryOptions{})
	if err != nil || len(h.LaterFlips) != 1 {
		t.Fatalf("%+v, %v", h.LaterFlips, err)
	}
	if flip := h.LaterFlips[0]; flip.Change != "137212" || flip.Era != "1.36" || !slices.Contains(flip.Mends, spec.NoSurplusPods) {
		t.Errorf("the flip is %+v", flip)
	}
}
