package rest_test

import (
	"strings"
	"testing"

	"example.com/simrun/model/internal/apiserver/rest/resttest"

	"k8s.io/apimachinery/pkg/labels"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

const widgetKind = "widget.test.example.com"

func declare(t *testing.T, manifest string) spec.Object {
	t.Helper()
	declared, err := spec.FromManifest([]byte(manifest))
	ok(t, err)
	return declared
}

func widgetWith(fields string) string {
	return strings.TrimSuffix(widgetJSON, "}") + "," + fields + "}"
}

func TestBuildCompletesAManifest(t *testing.T) {
	f := newFixture(t)
	focus, err := f.Build(declare(t, `{"apiVersion":"test.example.com/v1","kind":"Focus","metadata":{"name":"f","namespace":"ignored"}}`))
	ok(t, err)
	equal(t, "cluster-wide namespace", focus.Metadata().Key.Namespace, "")
	f.store.Seed(focus)

	object, err := f.Build(declare(t, `{"apiVersion":"test.example.com/v1","kind":"Widget","status":{"phase":"Dumped"},
		"metadata":{"name":"w","uid":"dumped","resourceVersion":"7","labels":{"a":"b"},"ownerReferences":[
			{"apiVersion":"test.example.com/v1","kind":"Focus","name":"f","uid":"dumped"},
			{"apiVersion":"test.example.com/v1","kind":"Focus","name":"absent","uid":"dumped"}]}}`))
	ok(t, err)
	f.store.Seed(object)
	m, doc := object.Metadata(), resttest.Parse(f.JSON(object))
	equal(t, "labels", m.Labels, labels.Set{"a": "b"})
	equal(t, "the owner that exists", len(m.Owners) == 1 && m.Owners[0] == api.Owner{Key: focus.Metadata().Key, UID: focus.Metadata().UID}, true)
	equal(t, "fields", []any{doc.GetNamespace(), doc.GetGeneration(), lookUp(doc, "spec.size"), doc.Object["status"]}, []any{"default", int64(1), int64(1), nil})
}

func TestBuildSaysWhyItRefuses(t *testing.T) {
	for manifest, want := range map[string]string{
		widgetWith(`"spec":{"colour":"pink"}`):            "spec.colour",
		strings.Replace(widgetJSON, "Widget", "Gizmo", 1): "no CRD or scheme",
		strings.Replace(widgetJSON, "/v1", "/v9", 1):      "test.example.com/v9",
	} {
		if _, err := newFixture(t).Build(declare(t, manifest)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want an error with %q", manifest, err, want)
		}
	}
}

func TestApplyKeepsOthersFieldsAndDropsItsOwn(t *testing.T) {
	f := newFixture(t)
	ok(t, f.Apply(tester, declare(t, widgetWith(`"spec":{"size":2,"tags":["x"]}`))))
	ok(t, f.Patch(tester, spec.Ref{Kind: widgetKind, Name: "w"}, []byte(`{"metadata":{"finalizers":["example.com/hold"]},"status":{"phase":"Ready"}}`)))
	next := declare(t, widgetWith(`"spec":{"size":3}`))
	ok(t, f.Apply(tester, next))
	applied := f.stored(widgetKind, "w")
	doc := resttest.Parse(f.JSON(applied))
	equal(t, "spec", doc.Object["spec"], any(map[string]any{"size": int64(3), "colour": "red"}))
	equal(t, "the rest", []any{doc.GetFinalizers(), lookUp(doc, "status.phase"), doc.GetGeneration()}, []any{[]string{"example.com/hold"}, "Ready", int64(2)})

	ok(t, f.Apply(tester, next))
	equal(t, "same version after the same manifest", f.stored(widgetKind, "w") == applied, true)
}

func TestApplyOfAModelledKind(t *testing.T) {
	f, d := newFixture(t), webDeployment()
	d.APIVersion, d.Spec.Selector, d.Labels = "extensions/v1beta1", nil, map[string]string{"team": "a"}
	apply := func() {
		ok(t, f.Apply(tester, declare(t, strings.Replace(string(resttest.Encode(d)), `"selector":null,`, "", 1))))
	}
	apply()
	first := f.deployment()
	equal(t, "its own labels, not its template's", first.Labels, labels.Set{"team": "a"})

	d.Spec.Replicas = new(int32(4))
	apply()
	equal(t, "replicas", f.deployment().Spec.Replicas, 4)
	equal(t, "same template", f.deployment().Spec.Template == first.Spec.Template, true)
}
