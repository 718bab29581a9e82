package scheduler

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
)

// verdict is what the filters make of one node.
type verdict uint8

const (
	feasible verdict = iota
	absent
	unwelcoming
	unselected
	full
	portTaken
	skewed
	lacksAffinity
	hasAntiAffinity
	verdicts // counts them
)

// refusals follow a count of nodes.
var refusals = [verdicts]string{
	unwelcoming: "cordoned or tainted", unselected: "not selected", full: "without room", portTaken: "with its host port taken",
	skewed: "against its spread constraints", lacksAffinity: "against its pod affinity", hasAntiAffinity: "against pod anti-affinity",
}

// cycle is one attempt to place a pod.
type cycle struct {
	pod *api.Pod
	// tolerations is nil if the pod has only the defaults.
	tolerations []corev1.Toleration
	topology    *topology
	outcome
}

// outcome is what a search made of the nodes that it tried.
type outcome struct {
	tally [verdicts]int
	// cordoned counts those of the unwelcoming that have a cordon, which upstream looks at first.
	cordoned int
}

func (p *Placer) begin(pod *api.Pod) cycle {
	c := cycle{pod: pod, topology: p.topologyOf(pod)}
	if d := pod.Template.Details; d != nil && len(d.Tolerations) > 0 {
		c.tolerations = pod.Tolerations()
	}
	return c
}

// filter applies the hard rules.
func (c *cycle) filter(n *nodeInfo) verdict {
	welcome := n.open
	switch {
	case n.object == nil:
		return absent
	case c.pod.Target != "" && c.pod.Target != n.name:
		return unselected
	case c.tolerations != nil:
		welcome = n.object.Welcomes(c.tolerations)
	}
	if !welcome {
		if n.object.Unschedulable && api.Repels([]corev1.Taint{api.Cordon}, c.tolerations) {
			c.cordoned++
		}
		return unwelcoming
	}
	switch n.load.Fit(c.pod.Template, &n.room) {
	case api.NoPodsLeft, api.NoCPULeft, api.NoMemoryLeft:
		return full
	case api.LabelsDiffer:
		return unselected
	case api.PortClashes:
		return portTaken
	}
	if c.topology == nil {
		return feasible
	}
	return c.topology.filter(&n.room)
}

func (n *nodeInfo) selectedBy(pod *api.Pod) bool {
	return (pod.Target == "" || pod.Target == n.name) && n.room.Selects(pod.Template)
}

// unfitNote says why a pod fits no node.
type unfitNote struct {
	pod   *api.Key
	tally [verdicts]int
}

func (n unfitNote) String() string {
	var parts []string
	for v, nodes := range n.tally {
		if nodes > 0 && refusals[v] != "" {
			parts = append(parts, annotate.Count(nodes, "node")+" "+refusals[v])
		}
	}
	if len(parts) == 0 {
		return "finds no node for " + n.pod.Path
	}
	return fmt.Sprintf("finds no node for %s: %s", n.pod.Path, strings.Join(parts, ", "))
}
