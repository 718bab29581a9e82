package api

import (
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
)

func TestToleratesIsUpstreams(t *testing.T) {
	taint := &corev1.Taint{Key: "a", Value: "1", Effect: corev1.TaintEffectNoSchedule}
	for _, key := range []string{"", "a", "b"} {
		for _, value := range []string{"", "0", "1", "2"} {
			for _, effect := range []corev1.TaintEffect{"", corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute} {
				for _, operator := range []corev1.TolerationOperator{"", "Equal", "Exists", "Lt", "Gt"} {
					toleration := &corev1.Toleration{Key: key, Operator: operator, Value: value, Effect: effect}
					if got := Tolerates(toleration, taint); got != toleration.ToleratesTaint(logr.Discard(), taint, false) {
						t.Errorf("%+v: got %t", toleration, got)
					}
				}
			}
		}
	}
}
