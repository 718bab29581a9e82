package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
)

// prematureKill is no-premature-kill. An excuse covers a kubelet that acts late on
// a real withdrawal, by which time the pod may be wanted again.
type prematureKill struct {
	*Run
	// excuses counts, by node and pod name, the withdrawals not yet acted on.
	excuses map[string]map[*api.Key]int
}

func (c *prematureKill) Attach(run *Run) {
	c.Run = run
	run.OnWrite(c.written)
	run.OnManifest(c.manifestWritten)
	run.OnKubeletStart(c.kubeletStarted)
	run.OnKill(c.judge)
}

func (c *prematureKill) written(w *truth.Write) {
	old, pod := w.Before.Pod, w.After.Pod
	if old == nil || old.Node == "" || old.Mirrors != 0 || old.Deleting() {
		return
	}
	if pod == nil || pod.Deleting() || pod.Template.Hash != old.Template.Hash {
		c.excuse(old)
	}
}

func (c *prematureKill) manifestWritten(w truth.ManifestWrite) {
	if w.Old != nil && (w.New == nil || w.New.UID != w.Old.UID) {
		c.excuse(w.Old)
	}
}

func (c *prematureKill) excuse(pod *api.Pod) {
	if c.excuses == nil {
		c.excuses = map[string]map[*api.Key]int{}
	}
	if c.excuses[pod.Node] == nil {
		c.excuses[pod.Node] = map[*api.Key]int{}
	}
	c.excuses[pod.Node][pod.Key]++
}

// kubeletStarted lets a node's excuses lapse, but for the kills still owed.
func (c *prematureKill) kubeletStarted(n *truth.Node) {
	delete(c.excuses, n.Name)
	for _, i := range n.Instances {
		if !i.Stopping && !c.Wanted(i) {
			c.excuse(i.Pod)
		}
	}
}

func (c *prematureKill) judge(kill truth.Kill) {
	key, node := kill.Pod.Key, kill.Node.Name
	if excuses := c.excuses[node]; excuses[key] > 0 {
		excuses[key]--
		return
	}
	if !c.Wanted(kill.Instance) {
		return
	}
	verb := "killed"
	if kill.Rejected {
		verb = "rejected"
	}
	class := verb + " because " + string(kill.Why.Reason)
	if kill.Why.Unheard != 0 {
		class += ", with a source unheard"
	}
	c.Report(Finding{
		Actor: truth.Kubelet(node), Object: key.Path, Class: class,
		Message:  fmt.Sprintf("%s %s %s, which was still wanted", truth.Kubelet(node), verb, key.Path),
		Believed: fmt.Sprintf("%s must go: %s", key.Path, kill.Why),
		Truth:    fmt.Sprintf("the %s source still assigns %s to %s, where it was running", kill.Source, key.Path, node),
	})
}
