package operator

import (
	"path/filepath"
	"testing"

	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
)

func TestReleasedFailuresFailUntilMended(t *testing.T) {
	for _, test := range []struct {
		file      string
		mistake   example.Mistake
		invariant spec.Invariant
	}{
		{"v1-f502e4d/TestSave-same-end-state.yaml", example.HalfDone, "user/same-end-state"},
		{"v1-f502e4d/TestSave-no-namesake-delete.yaml", example.DeleteByName, "user/no-namesake-delete"},
	} {
		op := sites(test.mistake)
		s := load(t, filepath.Join("testdata", "released", test.file), op)
		s.Runs = 4
		if got := run(t, s, op); got.Violated[test.invariant] == 0 {
			t.Errorf("%s breaks %v, want %s", test.file, got.Violated, test.invariant)
		}
		if got := run(t, s, sites(example.Mended)); !got.OK {
			t.Errorf("the mended operator breaks %v in %s", got.Violated, test.file)
		}
	}
}
