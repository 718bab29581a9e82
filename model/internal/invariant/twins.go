package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/truth"
)

// atMostOne is at-most-one.
type atMostOne struct {
	*Run
	// reported has the instances that started beside another, until they are gone.
	reported map[*truth.Instance]bool
}

func (c *atMostOne) Attach(run *Run) {
	c.Run, c.reported = run, map[*truth.Instance]bool{}
	run.OnInstance(c.changed)
}

func (c *atMostOne) changed(i *truth.Instance) {
	if i.Gone {
		delete(c.reported, i)
		return
	}
	key := i.Pod.Key
	for _, other := range c.Pod(key).Instances {
		if other == i || !i.Started || !other.Started || c.reported[i] || c.reported[other] {
			continue
		}
		c.reported[i] = true
		class := "a pod runs on two nodes"
		if other.Node == i.Node {
			class = "a pod runs twice on one node"
		}
		kubelet := truth.Kubelet(i.Node.Name)
		c.Report(Finding{
			Actor: kubelet, Object: key.Path, Class: class, Related: append(controllerOf(i.Pod), nodePath(other.Node.Name)),
			Message: fmt.Sprintf("%s started %s while another instance of it was running on %s", kubelet, key.Path, other.Node.Name),
			Truth:   fmt.Sprintf("the instance on %s %s", other.Node.Name, c.fateOf(other)),
		})
	}
}

func (c *atMostOne) fateOf(i *truth.Instance) string {
	switch {
	case i.Stopping:
		return "had yet to finish stopping"
	case c.Wanted(i):
		return "was still wanted"
	}
	return "was no longer wanted, but its kubelet had not begun to stop it"
}
