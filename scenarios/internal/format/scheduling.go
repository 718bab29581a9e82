package format

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/manifest"
	"example.com/simrun/scenarios/internal/phrase"
	"example.com/simrun/scenarios/internal/spec"
)

var schedulingFields = objectTable{
	settable[spec.SetTolerations]("tolerations", "Taints that the pod bears, as KEY[=VALUE][:EFFECT] or as in a manifest", codec.ListOf(tolerationValue),
		func(f *objectForm) *[]corev1.Toleration { return &f.details.Tolerations }),
	fixed("affinity", "Required node affinity, pod affinity and anti-affinity, as in a manifest", affinityValue,
		func(f *objectForm) **corev1.Affinity { return &f.details.Affinity }),
	fixed("topologySpreadConstraints", "DoNotSchedule constraints, as in a manifest", spreadValue,
		func(f *objectForm) *[]corev1.TopologySpreadConstraint { return &f.details.Spread }),
}

// obeying is a codec whose values are checked and tidied as those of a manifest are.
func obeying[V any](c codec.Codec[V], rule func(V) (V, error)) codec.Codec[V] {
	return codec.Checked(c, func(r *codec.Reader, n *yaml.Node, given V) V {
		value, err := rule(given)
		r.Check(n, err)
		return value
	})
}

const onlyRequired = "the short lists take only required rules; preferences need a manifest and --engine real"

var affinityValue = obeying(codec.Checked(codec.Optional(kubeyaml.Part[corev1.Affinity]("an affinity")),
	func(r *codec.Reader, n *yaml.Node, a *corev1.Affinity) *corev1.Affinity {
		if manifest.Prefers(&corev1.PodSpec{Affinity: a}) {
			r.Fail(n, onlyRequired)
		}
		return a
	}), manifest.RequiredAffinity)

var spreadValue = codec.Checked(codec.ListOf(kubeyaml.Part[corev1.TopologySpreadConstraint]("a spread constraint")),
	func(r *codec.Reader, n *yaml.Node, given []corev1.TopologySpreadConstraint) []corev1.TopologySpreadConstraint {
		required, err := manifest.RequiredSpread(given)
		r.Check(n, err)
		if err == nil && len(required) < len(given) {
			r.Fail(n, onlyRequired)
		}
		return required
	})

// cutTaint takes KEY[=VALUE][:EFFECT] apart.
func cutTaint(text string) (t corev1.Taint, hasValue bool) {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, hasValue := strings.Cut(pair, "=")
	return corev1.Taint{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value), Effect: corev1.TaintEffect(strings.TrimSpace(effect))}, hasValue
}

var taintFields = codec.Table[corev1.Taint]{
	codec.Bind("key", "The taint's key", codec.Text, func(t *corev1.Taint) *string { return &t.Key }).Needed(),
	codec.Bind("value", "Its value", codec.Text, func(t *corev1.Taint) *string { return &t.Value }),
	codec.Bind("effect", "NoSchedule, PreferNoSchedule or NoExecute", codec.Text, func(t *corev1.Taint) *string { return (*string)(&t.Effect) }).Needed(),
}

var taintsValue = codec.Checked(codec.ListOf(obeying(codec.TextOrMapping(
	codec.Scalar("a taint such as key=value:NoExecute", codec.Typed("string"),
		func(text string) (corev1.Taint, error) {
			taint, _ := cutTaint(text)
			return taint, nil
		},
		func(t corev1.Taint) string { return codec.FlowText(t.ToString()) }),
	taintFields.Codec("a taint", corev1.Taint{}),
	func(corev1.Taint) bool { return true }), manifest.Taint)),
	func(r *codec.Reader, n *yaml.Node, taints []corev1.Taint) []corev1.Taint {
		for i, t := range taints {
			if slices.ContainsFunc(taints[:i], func(earlier corev1.Taint) bool { return t.MatchTaint(&earlier) }) {
				r.Fail(n, "two taints have the key %s and the effect %s", phrase.Quote(t.Key), t.Effect)
				break
			}
		}
		return taints
	})

// tolerationSecondsValue may be negative, which upstream takes for zero.
var tolerationSecondsValue = codec.Optional(codec.Scalar("a whole number", codec.Typed("integer", "string"),
	func(text string) (int64, error) { return codec.ParseWhole(text, math.MinInt64, math.MaxInt64) },
	func(n int64) string { return strconv.FormatInt(n, 10) }))

var tolerationFields = codec.Table[corev1.Toleration]{
	codec.Bind("key", "The taint's key; without one, every taint", codec.Text, func(t *corev1.Toleration) *string { return &t.Key }),
	codec.Bind("operator", "Equal or Exists", codec.Text, func(t *corev1.Toleration) *string { return (*string)(&t.Operator) }),
	codec.Bind("value", "The taint's value", codec.Text, func(t *corev1.Toleration) *string { return &t.Value }),
	codec.Bind("effect", "The taint's effect; without one, every effect", codec.Text, func(t *corev1.Toleration) *string { return (*string)(&t.Effect) }),
	codec.Bind("tolerationSeconds", "How long a NoExecute taint is borne", tolerationSecondsValue, func(t *corev1.Toleration) **int64 { return &t.TolerationSeconds }),
}

var tolerationValue = obeying(codec.TextOrMapping(
	codec.Scalar("a toleration such as key=value:NoExecute", codec.Typed("string"), parseToleration, writeToleration),
	tolerationFields.Codec("a toleration", corev1.Toleration{}),
	func(t corev1.Toleration) bool {
		return t.Key != "" && t.TolerationSeconds == nil && (t.Operator == corev1.TolerationOpExists || t.Operator == "" && isLabelValue(t.Value))
	}), manifest.Toleration)

func isLabelValue(text string) bool { return len(validation.IsValidLabelValue(text)) == 0 }

// parseToleration gives one that bears any value if the text has none.
func parseToleration(text string) (corev1.Toleration, error) {
	taint, hasValue := cutTaint(text)
	t := corev1.Toleration{Key: taint.Key, Value: taint.Value, Effect: taint.Effect}
	if !hasValue && t.Key != "" {
		t.Operator = corev1.TolerationOpExists
	}
	return t, nil
}

func writeToleration(t corev1.Toleration) string {
	text := t.Key
	if t.Operator != corev1.TolerationOpExists {
		text += "=" + t.Value
	}
	if t.Effect != "" {
		text += ":" + string(t.Effect)
	}
	return codec.FlowText(text)
}
