package model_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"example.com/simrun/model"
	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
)

// reproducer is a finding of simrun prove, less its choices.
const reproducer = `apiVersion: simrun/v1
kind: Scenario
duration: 1m
era: before-23141
pods:
  - {name: web, node: node-1}
  - {name: log-agent, node: node-1, source: file}
steps:
  - {at: 20s, restart: kubelet/node-1, for: 2s}
  - {at: 20s, delay: kubelet/node-1/api, for: 6s}
  - {at: 21s, create: pod/new, node: node-1}
  - {at: 24s, pause: kubelet/node-1/loop, for: 6s}
`

// replay runs the reproducer with some more lines, and in another era if one is given.
func replay(t *testing.T, lines string, era spec.Era, options model.Options) (v model.VariantResult, warning string) {
	t.Helper()
	s, err := spec.Parse("reproducer.yaml", []byte(reproducer+lines))
	if err != nil {
		t.Fatal(err)
	}
	if era != "" {
		s.Variants[0].Era = era
	}
	v = run(t, s, options).Variants[0]
	return v, strings.Join(v.Warnings, "\n")
}

var advice = regexp.MustCompile("`(choices: .*)`")

// fitting is the line of choices that shows the kill on today's models.
func fitting(t *testing.T) string {
	t.Helper()
	_, warning := replay(t, "choices: [0, 0]", "", model.Options{})
	match := advice.FindStringSubmatch(warning)
	if match == nil {
		t.Fatalf("no choices in %q", warning)
	}
	return match[1]
}

func TestChoicesThatNoLongerFitAreFoundAgain(t *testing.T) {
	good := fitting(t)
	for lines, why := range map[string]string{
		"choices: [0, 0]":       "their ordering breaks nothing. A new search found",
		"choices: [9999, 1]":    "decision 9999 is never reached. A new search found",
		"choices: [0, 99]":      "decision 0 has no option 99. A new search found",
		"choices: [1, 0, 0, 0]": "decision 0 is out of order. A new search found",
		"choices: [3]":          "no option is given for decision 3. A new search found",
		"choices: [0, 0]\nviolates: [no-premature-kill]": "does not break all that `violates` lists. A new search found",
		strings.Replace(good, "]", ", 9999, 1]", 1):      "decision 9999 is never reached. The nearest ordering still violates",
	} {
		v, warning := replay(t, lines, "", model.Options{})
		match := advice.FindStringSubmatch(warning)
		if v.OK != (len(v.Expected) > 0) || v.Violated[spec.NoPrematureKill] != 1 || len(v.Findings) == 0 || !strings.Contains(warning, why) || match == nil {
			t.Errorf("%s: ok is %v, broke %v, warned %q", lines, v.OK, v.Violated, warning)
			continue
		}
		again, warning := replay(t, match[1], "", model.Options{})
		if again.Digest != v.Digest || warning != "" {
			t.Errorf("%s: the new %s give another run, or warn: %q", lines, match[1], warning)
		}
	}
}

func TestTheReproducerOfAFixedBugPasses(t *testing.T) {
	v, warning := replay(t, fitting(t), "after-23141", model.Options{})
	if !v.OK || !strings.Contains(warning, "tried every ordering with up to 2 delay(s)") {
		t.Errorf("ok is %v, warned %q", v.OK, warning)
	}
	v, warning = replay(t, fitting(t)+"\nviolates: [no-premature-kill]", "after-23141", model.Options{})
	if v.OK || v.Incomplete != "" || !strings.Contains(warning, "tried every ordering") {
		t.Errorf("where the bug is expected: ok is %v, incomplete %q, warned %q", v.OK, v.Incomplete, warning)
	}
}

func TestChoicesThatBreakTheWrongInvariantFail(t *testing.T) {
	v, warning := replay(t, fitting(t)+"\nviolates: [converges]", "", model.Options{})
	if v.OK || v.Violated[spec.NoPrematureKill] != 1 || warning != "" {
		t.Errorf("ok is %v, broke %v, warned %q", v.OK, v.Violated, warning)
	}
}

// costly is the models, with runs so dear that no search can afford many.
type costly struct{ cluster.Models }

func (e costly) Play(ctx context.Context, s *spec.Scenario, o cluster.Options) *cluster.Outcome {
	outcome := e.Models.Play(ctx, s, o)
	outcome.Steps += 50_000_000
	return outcome
}

func TestAnUnfinishedSearchForChoicesGivesNoVerdict(t *testing.T) {
	options := model.Options{Engine: model.Engine(cluster.Seal(costly{}))}
	v, warning := replay(t, "choices: [9996, 1, 9997, 2, 9998, 1, 9999, 1]", "after-23141", options)
	if v.OK || !strings.Contains(v.Incomplete, "all with up to 3 delay(s)") || !strings.Contains(warning, "simrun prove --delays 3") {
		t.Errorf("ok is %v, incomplete %q, warned %q", v.OK, v.Incomplete, warning)
	}
}
