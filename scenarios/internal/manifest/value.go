package manifest

import (
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/lists"
)

const (
	maxManifestDuration = codec.MaxDuration
	maxManifestSeconds  = int(maxManifestDuration / time.Second)
)

// check notes err, if there is one, as a flaw at path.
func (c *conversion) check(path string, err error) {
	if err != nil {
		c.Flaw(path, "%v", err)
	}
}

// oneOf matches a value in any letter case. The first choice is the default.
func oneOf[T ~string](c *conversion, path string, value T, choices ...T) T {
	return T(c.Keyword(path, string(value), lists.Map(choices, func(choice T) string { return string(choice) })...))
}

// count is an optional number that cannot be negative.
func (c *conversion) count(path string, number *int32, fallback int) int {
	return kubeyaml.Bounded(c.Object, path, number, fallback, math.MaxInt32)
}

// share is a count, or a percentage of at most 100, as a plain number. It is -1 if it is neither.
func (c *conversion) share(path string, bound intstr.IntOrString) int {
	n := c.RollingStep(path, bound)
	if bound.Type == intstr.String && n > 100 {
		c.Flaw(path, "%s cannot be more than 100%%", kubeyaml.FieldName(path))
	}
	return n
}

// selector converts an object's spec.selector.
func (c *conversion) selector(given *metav1.LabelSelector) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		c.Flaw("spec.selector", "%s", kubeyaml.UnlessTemplate(err.Error(), invalidSelector))
	}
	return selector
}

// secondsOf is an optional time, of which zero means the fallback. One that no run could
// reach is cut to the longest that a file can give.
func secondsOf[N int32 | int64](c *conversion, path string, seconds *N, fallback time.Duration) time.Duration {
	switch {
	case seconds == nil || *seconds == 0:
		return fallback
	case *seconds < 0:
		c.Flaw(path, "%s cannot be negative", kubeyaml.FieldName(path))
		return fallback
	}
	return time.Duration(min(int64(*seconds), int64(maxManifestSeconds))) * time.Second
}
