package manifest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simrun/scenarios/internal/kubeyaml"
	"example.com/simrun/scenarios/internal/sniff"
	"example.com/simrun/scenarios/internal/spec"
)

func manifestError(text string) string {
	_, found := new(Reader).ReadBytes("in.yaml", []byte(text))
	return fmt.Sprint(found.Err())
}

func TestManifestMistakes(t *testing.T) {
	app := manifestSample(t, "app.yaml")
	for _, c := range []struct{ from, to, want string }{
		{"replicas: 3", "replicas: three", "36:13: replicas must be a whole number, not \"three\"\n   36 |   replicas: three\n      |             ^"},
		{"replicas: 3", "replicas: 2.5", "36:13: replicas must be a whole number"},
		{"replicas: 3", "replicas: 300001", "36:13: replicas must be from 0 to 300000, not 300001"},
		{"replicas: 3", "replica: 3", `36:3: unknown field "replica"; did you mean "replicas"?`},
		{"  replicas: 3", "replicas: 3\nother:", `36:1: "replicas" does not belong here`},
		{"replicas: 3", "replicas: 3\n  replicas: 4", "37:3: duplicate key: it is also on line 36"},
		{"replicas: 3", "replicas: {{ .Values.replicas }}", "36:13: " + kubeyaml.Unrendered + "\n   36 |   replicas: {{ … }}"},
		{"replicas: 3", `replicas: "{{ .Values.replicas }}"`, "36:13: " + kubeyaml.Unrendered},
		{"replicas: 3", "{{- if .Values.scale }}\n  replicas: 3", "36:3: " + kubeyaml.Unrendered},
		{"shop/web:2", "shop/web:{{ .Values.tag }}", "53:18: " + kubeyaml.Unrendered},
		{"pool: general", `pool: "{{ .Values.pool }}"`, "50:9: " + kubeyaml.Unrendered},
		{"    name: {{ .Name }}", "    name: {{ .Name }}\n{{- end }}", "27:1: " + kubeyaml.Unrendered},
		{"replicas: 3", "strategy: {type: Rolling}", `36:20: unknown type "Rolling"; use RollingUpdate, Recreate`},
		{"replicas: 3", "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}", "36:14: maxSurge and maxUnavailable cannot both be 0"},
		{"replicas: 3", "strategy: {rollingUpdate: {maxSurge: half}}", "36:40: maxSurge must be a count or a percentage"},
		{"replicas: 3", "strategy: {type: Recreate, rollingUpdate: {}}", "36:30: rollingUpdate cannot go with the strategy Recreate"},
		{"      app: web\n  template", "      app: api\n  template", "37:3: the selector does not match"},
		{"  selector:\n    matchLabels:\n      app: web\n", "", "35:1: this Deployment needs a spec.selector"},
		{"1024Mi", "1GB", `74:23: a value in limits must be a quantity such as 250m, 0.5 or 64Mi, not "1GB"`},
		{"1024Mi", "1e999999999", "74:23: a value in limits must be a quantity"},
		{"cpu: 0.25", "cpu: -1", "72:20: cpu must be from 0 to"},
		{"port: 443", "port: 70000", "89:13: a port must be from 1 to 65535"},
		{"kind: Deployment", "kind: Deploymnet", `29:7: unknown kind "Deploymnet"; did you mean "Deployment"?`},
		{"apps/v1", "v1", `28:13: cannot read a Deployment of "v1"; use apps/v1,`},
		{"kind: Deployment\n", "", "28:1: this object has no kind"},
		{"---\napiVersion: apps/v1", "apiVersion: apps/v1", "27:1: this key is also on line 16: is a --- missing"},
		{"replicas: 3", "replicas:\u00a03", "36:12: a no-break space follows this colon"},
		{"# As a", "```yaml\n# As a", "1:1: remove this Markdown code fence"},
		{"SECRET-env", "*SECRET-env", "60:22: unknown anchor"},
		{"SECRET-env", "caf\xe9", "60:25: byte 0xE9 is not UTF-8"},
		{"SECRET-env", strings.Repeat("[", 101) + strings.Repeat("]", 101), "nesting is deeper than the limit of 100"},
	} {
		got := manifestError(strings.Replace(app, c.from, c.to, 1))
		if !strings.Contains(got, c.want) || strings.Count(got, "in.yaml") != 1 {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c.from, c.to, got, c.want)
		}
	}
}

func TestManifestMistakesAreListedAtOnceInAnyLayout(t *testing.T) {
	bad := func(name string) string {
		return `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "` + name + `"}}`
	}
	gap := strings.Repeat("\n", longList)
	for text, places := range map[string][2]string{
		bad("A") + "\n---\n" + bad("B"):                                        {"1:59", "3:59"},
		`{"kind": "List", "items": [` + bad("É") + ", " + bad("B") + "]}":      {"1:86", "1:151"},
		"kind: List\nitems:\n- " + bad("A") + gap + "- " + bad("B"):            {"3:61", "65539:61"},
		"kind: List\nitems:\n- " + bad("A") + gap + "- a: b: c\n- " + bad("B"): {"65539:1", "65540:61"},
	} {
		got := manifestError(text)
		for _, place := range places {
			if !strings.Contains(got, "in.yaml:"+place+": ") {
				t.Errorf("nothing at %s in:\n%s", place, got)
			}
		}
	}
}

func TestManifestBrokenJSON(t *testing.T) {
	const node = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}}`
	for text, want := range map[string]string{
		node[:40] + "\n":                       "in.yaml:1:41: the JSON ends too soon",
		node + "\n{\n  // a node\n" + node[1:]: "in.yaml:3:3: not valid JSON",
	} {
		if got := manifestError(text); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestManifestAliasesShareOneBudget(t *testing.T) {
	document := "---\na0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 6; i++ {
		document += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	if got := manifestError(strings.Repeat(document, 100)); strings.Count(got, "aliases expand to more than") != 1 {
		t.Error(got)
	}
}

func TestManifestPathsThatCannotBeRead(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	huge, app := write("huge.yaml", ""), manifestSample(t, "app.yaml")
	if err := os.Truncate(huge, kubeyaml.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	for want, paths := range map[string][]string{
		"huge.yaml: larger than the limit of 1 GiB": {huge},
		"missing.yaml: ":                       {filepath.Join(dir, "missing.yaml")},
		"no Kubernetes objects in this folder": {t.TempDir()},
		"empty.yaml: no Kubernetes objects":    {write("empty.yaml", "---\n# nothing\n")},
		"b.yaml:28:1: deployment/shop/web is defined differently at " + filepath.Join(dir, "a.yaml:28"): {
			write("a.yaml", app), write("b.yaml", strings.Replace(app, "SECRET-env", "other", 1)),
		},
	} {
		if _, found := new(Reader).ReadPaths(paths...); len(found) != 1 || !strings.Contains(found.Error(), want) {
			t.Errorf("got %v, want %s", found, want)
		}
	}
}

// manifestOutput is all that a reader which keeps no manifests lets out.
func manifestOutput(data []byte) string {
	var m Reader
	set, found := m.ReadBytes("in.yaml", data)
	objects, _ := json.Marshal(set.Objects) // which follows pointers
	return fmt.Sprint(m.CompleteNodes(set.Nodes), string(objects), m.Notes(), found.Err())
}

// Each line of each sample is damaged in each way. No secret may come out.
func TestManifestSecretsStayIn(t *testing.T) {
	app, dump := manifestSample(t, "app.yaml"), manifestSample(t, "dump.yaml")
	slips := [][2]string{
		{"  ", ""}, {"    ", ""}, {"", "  "}, {"", "\t"}, {"\n", " "}, {"\n", ": x\n"}, {"\n", "\x01\n"}, {"\n", "\"\n"},
		{": ", " "}, {": ", `: "`}, {": ", ": ["}, {": ", ": *"}, {": ", ": !"}, {": ", ": {{"}, {"", "#"}, {"- ", "  "},
		{"SECRET", "a, SECRET"}, {"SECRET", "*SECRET"}, {"SECRET", "{{ SECRET"}, {"SECRET", "\nSECRET"}, {"SECRET", "a\nSECRET: "},
	}
	texts := []string{app, dump, strings.Replace(manifestAsJSON(t, dump), `"replicas":3`, `"replicas":"x"`, 1)}
	for _, sample := range []string{app, dump} {
		offset := 0
		for line := range strings.Lines(sample) {
			for _, slip := range slips {
				if slip[1] == "#" && strings.Contains(line, "annotations:") {
					continue // what follows then really is a label
				}
				if strings.Contains(line, slip[0]) && (sample == app || strings.Contains(line, "SECRET")) {
					texts = append(texts, sample[:offset]+strings.Replace(sample[offset:], slip[0], slip[1], 1))
				}
			}
			offset += len(line)
		}
	}
	for _, text := range texts {
		output := manifestOutput([]byte(text))
		if at := strings.Index(output, "SECRET"); at >= 0 {
			t.Errorf("leaked: %s", output[max(at-100, 0):min(at+100, len(output))])
		}
	}
}

func FuzzManifests(f *testing.F) {
	f.Add([]byte(manifestSample(f, "app.yaml")))
	f.Add([]byte(manifestSample(f, "dump.yaml")))
	f.Add([]byte(manifestSample(f, "workloads.yaml")))
	f.Add([]byte(manifestAsJSON(f, `{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Node, metadata: {name: a}}]}`)))
	f.Add([]byte(workloadManifest("v1", "ReplicationController", "replicas: {{ .n }}")))
	f.Add([]byte("items:\n- a: &x 1\n# c\n- *x\nkind: PodList\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if first, second := manifestOutput(data), manifestOutput(data); first != second {
			t.Errorf("two reads differ:\n%s\n%s", first, second)
		}
		sniff.LooksLikeManifests(data)
		set, _ := (&Reader{Keep: true}).ReadBytes("in.yaml", data)
		for _, object := range set.Objects {
			if w, ok := spec.WorkloadOf(object); ok && (w.Replicas < len(w.Placement) || object.Ref().Kind != spec.KindJob && !w.Selector.Matches(w.Template.Labels)) {
				t.Errorf("accepted an unsound workload: %+v", w)
			}
		}
	})
}
