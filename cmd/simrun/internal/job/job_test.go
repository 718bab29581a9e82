package job

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestManifests(t *testing.T) {
	search := Search{Image: "simrun:1", Shards: 12, Parallelism: 3, CPUs: 4, Scenario: []byte("a: b\n---\nstatus: {}\n"), Flags: []string{"--variant", "$(HOME)"}}
	text, err := search.Manifests()
	if err != nil {
		t.Fatal(err)
	}
	var configMap corev1.ConfigMap
	var job batchv1.Job
	documents := bytes.Split(text, []byte("\n---\n"))
	if len(documents) != 3 || yaml.UnmarshalStrict(documents[1], &configMap) != nil || yaml.UnmarshalStrict(documents[2], &job) != nil {
		t.Fatalf("not a comment, a ConfigMap and a Job:\n%s", text)
	}
	pod := job.Spec.Template.Spec
	want := []string{"explore", "/etc/simrun/scenario.yaml", "--variant", "$$(HOME)", "--jobs", "4", "--shard", "$(JOB_COMPLETION_INDEX)/12", "--exit-zero"}
	if !slices.Equal(pod.Containers[0].Args, want) || *job.Spec.Completions != 12 || *job.Spec.Parallelism != 3 ||
		configMap.Data[file] != string(search.Scenario) || pod.Volumes[0].ConfigMap.Name != configMap.Name {
		t.Errorf("wrong manifests:\n%s", text)
	}
	search.Flags = nil
	if other, _ := search.Manifests(); bytes.Contains(other, []byte(job.Name)) {
		t.Errorf("another search is also named %s", job.Name)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		search Search
		want   string
	}{
		{Search{Image: "i", Shards: 1, Scenario: bytes.Repeat([]byte("x"), 1<<20)}, ""},
		{Search{Image: "i", Shards: 1, Scenario: bytes.Repeat([]byte("x"), 1<<20+1)}, "limit of 1 MiB"},
		{Search{Image: "i", Shards: 100, Name: strings.Repeat("n", 60)}, ""},
		{Search{Image: "i", Shards: 101, Name: strings.Repeat("n", 60)}, "at most 59"},
		{Search{Image: "i", Shards: 1, Name: "Nightly"}, "lower-case"},
		{Search{Image: "i", Shards: 1, Namespace: "a\nb"}, "namespace"},
		{Search{Image: "i ", Shards: 1}, "not the name of an image"},
	} {
		if _, err := c.search.Manifests(); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
