//go:build conformance

package explore_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"example.com/simrun/model/internal/realcp"
)

// standIn takes the place of the kubelets: it runs each pod's command on this machine.
type standIn struct {
	*testing.T
	client          kubernetes.Interface
	simrun, kubectl string
	kubeconfig      string
}

// The real API server admits the Job under the restricted Pod Security Standard, and
// the real Job controller makes its pods.
func TestConformanceJob(t *testing.T) {
	simrun := filepath.Join(t.TempDir(), "simrun")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", simrun, "example.com/simrun/cmd/simrun").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cp := realcp.Start(t)
	cp.StartManager(t, realcp.ManagerOptions{Controllers: []string{"job-controller"}})
	cluster := standIn{t, kubernetes.NewForConfigOrDie(cp.Config), simrun, realcp.Binary(t, "kubectl"), cp.Kubeconfig}
	cluster.mustKubectl("", "label", "namespace", metav1.NamespaceDefault, "pod-security.kubernetes.io/enforce=restricted")

	for name, search := range map[string][]string{
		"scenario":  {"restart-race", "--variant", "before the fix", "--runs", "301", "--seed", "5"},
		"generated": {"--set", "cacheSync=skip", "--checks", "no-surplus-pods", "--faults", "restart,delay", "--runs", "1000"},
	} {
		t.Run(name, func(t *testing.T) {
			s := cluster
			s.T = t
			s.checkMergeEqualsOneMachine(name, search)
		})
	}
	t.Run("failure", func(t *testing.T) {
		s := cluster
		s.T = t
		s.mustKubectl(strings.Replace(s.manifests("failure", []string{"restart-race"}), "kind: Scenario", "kind: Damaged", 1), "create", "-f", "-")
		if outcome, pods, _ := s.serve("failure", ""); outcome != batchv1.JobFailed || pods != 3 {
			t.Errorf("with a damaged scenario the Job is %s after %d pods, want Failed with no retry", outcome, pods)
		}
	})
}

// The first pod of shard 1 is killed just after it has printed, so its result appears twice.
func (s standIn) checkMergeEqualsOneMachine(name string, search []string) {
	s.mustKubectl(s.manifests(name, search), "create", "-f", "-")
	outcome, pods, logs := s.serve(name, "1")
	if outcome != batchv1.JobComplete || pods != 4 {
		s.Fatalf("the Job is %s after %d pods, want Complete after 4:\n%s", outcome, pods, logs)
	}
	for _, format := range []string{"json", "text"} {
		merged, stderr, status := s.run(logs, s.simrun, "merge", "-", "-o", format)
		alone, _, _ := s.run("", s.simrun, append([]string{"explore", "-o", format}, search...)...)
		if diff := cmp.Diff(alone, merged); diff != "" || status != 1 {
			s.Errorf("merge exits %d, want 1 and what one machine prints:\n%s%s", status, stderr, diff)
		}
	}
}

func (s standIn) run(stdin, program string, args ...string) (stdout, stderr string, status int) {
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(s.Context(), program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (s standIn) mustKubectl(stdin string, args ...string) {
	_, stderr, status := s.run(stdin, s.kubectl, append(args, "--kubeconfig", s.kubeconfig, "--cache-dir", s.TempDir(), "--warnings-as-errors")...)
	if status != 0 {
		s.Fatalf("kubectl %s: %s", args, stderr)
	}
}

func (s standIn) manifests(name string, search []string) string {
	text, stderr, status := s.run("", s.simrun, append([]string{"job", "--name", name, "--image", "simrun", "--shards", "3"}, search...)...)
	if status != 0 {
		s.Fatal(stderr)
	}
	return text
}

// serve runs a Job's pods until it ends, and gives their logs as `kubectl logs --prefix`
// would. The first pod with the index killed ends as if it had run out of memory.
func (s standIn) serve(name, killed string) (outcome batchv1.JobConditionType, pods int, logs string) {
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		job, err := s.client.BatchV1().Jobs(metav1.NamespaceDefault).Get(s.Context(), name, metav1.GetOptions{})
		s.check(err)
		for _, c := range job.Status.Conditions {
			if c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) {
				return c.Type, pods, logs
			}
		}
		pending, err := s.client.CoreV1().Pods(job.Namespace).List(s.Context(), metav1.ListOptions{
			LabelSelector: batchv1.JobNameLabel + "=" + name, FieldSelector: "status.phase=Pending",
		})
		s.check(err)
		for _, pod := range pending.Items {
			stdout, stderr, status := s.run("", s.simrun, s.arguments(&pod)...)
			for line := range strings.Lines(stderr + stdout) {
				logs += fmt.Sprintf("[pod/%s/simrun] %s", pod.Name, line)
			}
			if pod.Annotations[batchv1.JobCompletionIndexAnnotation] == killed {
				status, killed = 137, ""
			}
			s.finish(&pod, status)
			pods++
		}
	}
	return "still running", pods, logs
}

func (s standIn) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

var downwardField = regexp.MustCompile(`^metadata\.(?:labels|annotations)\['(.*)'\]$`)

// arguments is a pod's, with its variables expanded and its ConfigMap in a local folder.
func (s standIn) arguments(pod *corev1.Pod) (args []string) {
	container, replacements := pod.Spec.Containers[0], []string{"$$", "$"}
	for _, variable := range container.Env {
		key := downwardField.FindStringSubmatch(variable.ValueFrom.FieldRef.FieldPath)[1]
		replacements = append(replacements, "$("+variable.Name+")", pod.Annotations[key])
	}
	for i, mount := range container.VolumeMounts {
		configMap, err := s.client.CoreV1().ConfigMaps(pod.Namespace).Get(s.Context(), pod.Spec.Volumes[i].ConfigMap.Name, metav1.GetOptions{})
		s.check(err)
		folder := s.TempDir()
		for file, text := range configMap.Data {
			s.check(os.WriteFile(filepath.Join(folder, file), []byte(text), 0o600))
		}
		replacements = append(replacements, mount.MountPath, folder)
	}
	for _, arg := range container.Args {
		args = append(args, strings.NewReplacer(replacements...).Replace(arg))
	}
	return args
}

func (s standIn) finish(pod *corev1.Pod, status int) {
	if pod.Status.Phase = corev1.PodSucceeded; status != 0 {
		pod.Status.Phase = corev1.PodFailed
	}
	// The controller's back-off of ten seconds counts from the end, so an early one spares the wait.
	ended := &corev1.ContainerStateTerminated{ExitCode: int32(status), FinishedAt: metav1.NewTime(time.Now().Add(-time.Minute))}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Terminated: ended}}}
	_, err := s.client.CoreV1().Pods(pod.Namespace).UpdateStatus(s.Context(), pod, metav1.UpdateOptions{})
	s.check(err)
}
