package drill

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/spec"
)

// Name names a drill.
type Name string

// The drills.
const (
	Rollout        Name = "rollout"
	BadRelease     Name = "bad-release"
	Drain          Name = "drain"
	KubeletRestart Name = "kubelet-restart"
	NodeLoss       Name = "node-loss"
	ZoneLoss       Name = "zone-loss"
	Partition      Name = "partition"
	APIOutage      Name = "api-outage"
	Failover       Name = "failover"
)

// Names lists the drills.
func Names() (names []Name) {
	for _, d := range drills {
		names = append(names, d.name)
	}
	return names
}

// ParseName reads one of [Names], in any letter case.
func ParseName(text string) (Name, error) {
	var names []string
	for _, d := range drills {
		if strings.EqualFold(strings.TrimSpace(text), string(d.name)) {
			return d.name, nil
		}
		names = append(names, string(d.name))
	}
	return "", suggest.Unknown("drill", text, names)
}

// drill describes one.
type drill struct {
	name Name
	// rolls, unless nil, is the image that it gives to a workload. Each workload then has
	// trials of its own; in any other drill they share them.
	rolls *spec.Image
	// planned is set if the user chose the moment, so that no traffic need be lost.
	planned bool
	// trials lists what is done, each in runs of its own.
	trials func(*spec.Scenario, *subject) []trial
}

// trial is the steps of a run.
type trial struct {
	steps    []spec.Step
	duration time.Duration
}

const (
	begin = 10 * time.Second
	// away is how long a node, a zone or the API server is lost for.
	away = 10 * time.Minute
	// aftermath is the least time that a run has after its last step or fault. It goes on
	// beyond that while it makes progress.
	aftermath = time.Minute
	// A kubelet's restart takes kubeletDown, and the next one's comes kubeletTurn later.
	kubeletDown, kubeletTurn = 5 * time.Second, 30 * time.Second
	// leaderElection is how long the next controller manager waits for the last one's lease.
	leaderElection = 15 * time.Second
)

var (
	neverReady, _ = spec.ParseOverride("podReady", "never")
	goodImage     = spec.Image{Name: "next-release"}
	badImage      = spec.Image{Name: "bad-release", Overrides: []spec.Override{neverReady}}
)

var drills = []drill{
	{name: Rollout, rolls: &goodImage, planned: true, trials: func(_ *spec.Scenario, s *subject) []trial {
		return []trial{{[]spec.Step{release(s, goodImage)}, begin + aftermath}}
	}},
	{name: BadRelease, rolls: &badImage, trials: func(_ *spec.Scenario, s *subject) []trial {
		return []trial{{[]spec.Step{release(s, badImage)}, begin + away}}
	}},
	{name: Drain, planned: true, trials: func(*spec.Scenario, *subject) []trial {
		return []trial{{[]spec.Step{{At: begin, Action: spec.Drain{Nodes: "node/*"}}}, begin + aftermath}}
	}},
	{name: KubeletRestart, trials: kubeletRestarts},
	{name: NodeLoss, trials: losing(spec.VerbReboot, func(n spec.Node) string { return n.Name })},
	{name: ZoneLoss, trials: losing(spec.VerbReboot, func(n spec.Node) string { return n.Labels[corev1.LabelTopologyZone] })},
	{name: Partition, trials: losing(spec.VerbPartition, func(n spec.Node) string { return n.Name })},
	{name: APIOutage, trials: func(*spec.Scenario, *subject) []trial {
		outage := spec.Disruption{Kind: spec.VerbOutage, Target: spec.APIServer, For: away}
		return []trial{{[]spec.Step{{At: begin, Action: outage}}, begin + away + aftermath}}
	}},
	{name: Failover, rolls: &goodImage, trials: func(_ *spec.Scenario, s *subject) []trial {
		restart := spec.Step{
			At: begin, When: &spec.Trigger{Event: spec.PodStarting, Nth: 1},
			Action: spec.Disruption{Kind: spec.VerbRestart, Target: spec.ControllerManager, For: leaderElection},
		}
		return []trial{{[]spec.Step{release(s, goodImage), restart}, begin + s.Template.Grace + 2*aftermath}}
	}},
}

func release(s *subject, image spec.Image) spec.Step {
	return spec.Step{At: begin, Action: spec.Set{Target: spec.Selection{Ref: s.object.Ref()}, Changes: []spec.Change{spec.SetImage(image.Name)}}}
}

func kubeletRestarts(s *spec.Scenario, _ *subject) []trial {
	t := trial{duration: begin + time.Duration(len(s.Nodes))*kubeletTurn + aftermath}
	for i, node := range s.Nodes {
		restart := spec.Disruption{Kind: spec.VerbRestart, Target: spec.Pattern("kubelet/" + node.Name), For: kubeletDown}
		t.steps = append(t.steps, spec.Step{At: begin + time.Duration(i)*kubeletTurn, Action: restart})
	}
	return []trial{t}
}

// losing makes a trial for each group of nodes. A node whose group is empty is in none.
func losing(verb spec.Verb, group func(spec.Node) string) func(*spec.Scenario, *subject) []trial {
	return func(s *spec.Scenario, _ *subject) (trials []trial) {
		var groups []string
		for _, node := range s.Nodes {
			name := group(node)
			if name == "" {
				continue
			}
			if !slices.Contains(groups, name) {
				groups, trials = append(groups, name), append(trials, trial{duration: begin + away + aftermath})
			}
			t, loss := &trials[slices.Index(groups, name)], spec.Disruption{Kind: verb, Target: spec.Pattern(node.Ref().String()), For: away}
			t.steps = append(t.steps, spec.Step{At: begin, Action: loss})
		}
		return trials
	}
}

// scenario is a cluster with a trial's steps. A new release starts and stops as the old one
// of the subject does, which may be nil if the drill rolls nothing.
func (d *drill) scenario(cluster *spec.Scenario, t trial, of *subject) *spec.Scenario {
	s := new(*cluster)
	s.Steps, s.Duration = t.steps, t.duration
	if d.rolls == nil {
		return s
	}
	var image spec.Image
	if i := slices.IndexFunc(s.Images, func(i spec.Image) bool { return i.Name == of.Template.Image }); i >= 0 {
		image = s.Images[i]
	}
	image.Name, image.Overrides = d.rolls.Name, slices.Concat(image.Overrides, d.rolls.Overrides)
	if len(image.Overrides) > 0 {
		s.Images = append(slices.Clip(s.Images), image)
	}
	return s
}
