package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/node/source"
	"example.com/simrun/model/internal/truth"
)

// prematureKill is no-premature-kill.
type prematureKill struct {
	excuses
	sanctions
}

func (c *prematureKill) Attach(run *Run) {
	c.attach(run)
	run.OnWrite(c.noteDeparture)
	run.OnKill(c.judge)
}

func (c *prematureKill) judge(kill truth.Kill) {
	sound, denial := c.ground(kill)
	if sound || c.spend(kill) || kill.Finished {
		return
	}
	assigned := c.assignedAs(source.Pod{Pod: kill.Pod, Source: kill.Source})
	if assigned == nil {
		return
	}
	key, node := kill.Pod.Key, kill.Node.Name
	remarks := ""
	if !c.SameRun(assigned, kill.Pod) {
		remarks = "; its spec has been edited, but that is not what the kubelet acted on"
	}
	if denial != "" {
		remarks += "; " + denial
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
		Truth:    fmt.Sprintf("the %s source still assigns %s to %s, where it was running%s", kill.Source, key.Path, node, remarks),
	})
}
