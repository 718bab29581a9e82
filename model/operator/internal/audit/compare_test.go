package audit

import (
	"encoding/json"
	"fmt"
	"testing"
)

// objects is a state of one group.
func objects(t *testing.T, group string, documents ...string) state {
	t.Helper()
	s := state{}
	for _, document := range documents {
		var decoded any
		if err := json.Unmarshal([]byte(document), &decoded); err != nil {
			t.Fatal(err)
		}
		s[group] = append(s[group], snapshot{value: reader{maskAccidents, func(string) bool { return false }}.read("", decoded)})
	}
	return s
}

func listed(diffs []difference) (texts []string) {
	for _, d := range diffs {
		texts = append(texts, fmt.Sprintf("%+d %s", d.side(), d.path()))
	}
	return texts
}

func TestListsAreComparedByTheirKeys(t *testing.T) {
	for _, test := range []struct {
		want, got string
		diffs     []string
	}{
		{`{"conditions": [{"type": "A"}, {"type": "Ready"}]}`, `{"conditions": [{"type": "Ready"}, {"type": "Degraded"}, {"type": "A"}]}`, []string{"+1 conditions[type=Degraded]"}},
		{`{"ports": [{"name": "a", "port": 1}, {"name": "b", "port": 2}]}`, `{"ports": [{"name": "b", "port": 3}, {"name": "a", "port": 1}]}`, []string{"+0 ports[name=b].port"}},
		{`{"finalizers": ["a", "b"]}`, `{"finalizers": ["b"]}`, []string{"-1 finalizers[a]"}},
		{`{"rules": [{"a": 1}, {"b": 2}]}`, `{"rules": [{"b": 2}, {"a": 1}]}`, nil},
		{`{"jobs": [{"name": "j-946684860"}]}`, `{"jobs": [{"name": "j-946684920"}, {"name": "j-946684980"}]}`, []string{"+1 jobs[name=j-*]#2"}},
		{`{"args": ["a", "b"]}`, `{"args": ["b", "a"]}`, []string{"+0 args[0]", "+0 args[1]"}},
		{`{"a": 1, "notes": {"at": "2000-01-01T00:00:01Z"}}`, `{"a": 2, "notes": {}, "list": []}`, []string{"-1 notes.at", "+0 a"}},
		{`{"a": 1}`, `{"a": 1, "spec": {"on": false}, "status": {"on": false}}`, []string{"+1 spec.on"}},
		{`{"spec": {"n": 1}, "status": {"n": 1}}`, `{"spec": {"n": 0}}`, []string{"+0 spec.n", "-1 status.n"}},
		{`{"ips": ["10.244.0.2"], "url": "10.96.0.7:80"}`, `{"ips": ["10.244.1.3"], "url": "10.96.0.8:80"}`, nil},
		{`{"a": 1}`, `{"a": {"b": 1}}`, []string{"+0 a"}},
	} {
		same(t, listed(leeway{}.compare(objects(t, "x/y", test.want), objects(t, "x/y", test.got))), test.diffs...)
	}
}

func TestLeewayAllowsOnlyWhatHasVaried(t *testing.T) {
	for _, test := range []struct {
		want, other, got string
		diffs            []string
	}{
		{`{"hash": "a", "n": 1}`, `{"hash": "b", "n": 1}`, `{"hash": "c", "n": 2}`, []string{"+0 n"}},
		{`{"hash": "a", "n": 1}`, `{"hash": "b", "n": 1}`, `{"n": 1}`, []string{"-1 hash"}},
		{`{"note": "a", "n": 1}`, `{"n": 1}`, `{"n": 1, "more": 1}`, []string{"+1 more"}},
		{`{"by": {"a": {"n": 1}, "z": 1}}`, `{"by": {"b": {"n": 1}, "z": 1}}`, `{"by": {"c": {"n": 1}, "z": 2}}`, []string{"+0 by.z"}},
	} {
		l, want := leeway{}, objects(t, "x/y", test.want)
		if other := objects(t, "x/y", test.other); !l.widen(want, other) || l.widen(want, other) {
			t.Errorf("%s should be news once", test.other)
		}
		same(t, listed(l.compare(want, objects(t, "x/y", test.got))), test.diffs...)
	}
}

func TestObjectsWithGeneratedNamesArePairedOff(t *testing.T) {
	want := objects(t, "x/y-*", `{"a": 1, "id": 1}`, `{"a": 2, "id": 2}`)
	same(t, listed(leeway{}.compare(want, objects(t, "x/y-*", `{"a": 3, "id": 1}`, `{"a": 2, "id": 2}`))), "+0 a")
	same(t, listed(leeway{}.compare(want, objects(t, "x/y-*", `{"a": 2, "id": 2}`))), "-1 ")
}
