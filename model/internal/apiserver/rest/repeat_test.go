package rest_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAWriteThatWasIdleCountsOnceTheObjectHasChanged(t *testing.T) {
	c := newFixture(t).client(t)
	holding := func(value string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "c"}, Data: map[string]string{"k": value}}
	}
	last := holding("a")
	if err := c.Create(t.Context(), last); err != nil {
		t.Fatal(err)
	}
	for i, value := range []string{"a", "a", "b", "a", "a", "a"} {
		next := holding(value)
		err := c.Update(t.Context(), next)
		if idle := value == last.Data["k"]; err != nil || next.Data["k"] != value || idle != (next.ResourceVersion == last.ResourceVersion) {
			t.Fatalf("update %d, to %q, gave %v after %v: %v", i, value, next, last, err)
		}
		last = next
	}
}
