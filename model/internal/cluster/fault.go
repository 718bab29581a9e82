package cluster

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// inject starts a step's fault.
func (c *cluster) inject(s *step) {
	switch a := s.Action.(type) {
	case spec.Disruption:
		c.disrupt(c.begin(s, a.For), a)
	case spec.Stale:
		c.faultFeeds(c.begin(s, a.For), a.Feed)
	case spec.Drop:
		l := &lasting{step: s, until: c.scenario.Duration}
		c.faults.lasting = append(c.faults.lasting, l)
		c.faultFeeds(l, a.Feed)
	case spec.Fail:
		for p := range c.candidates(a.Process) {
			if p.answersTo(a.Process, "") {
				failure := &api.Failure{Fail: a, Cause: s.event}
				p.client.Inject(failure)
				c.faults.heal = append(c.faults.heal, p.client.Heal)
				s.hits = append(s.hits, func() bool { return failure.Hits > 0 })
			}
		}
	case spec.Crash:
		// A pod that is missing leaves the step having touched nothing.
		_ = c.forEach(s, a.Pods, func(key *api.Key) error {
			for _, i := range slices.Clone(c.judge.Pod(key).Instances) {
				c.nodeByName.Get(i.Node).Runtime.Crash(i.Container)
				s.touched = true
			}
			return nil
		})
	case spec.Corrupt:
		c.corrupt(s, a)
	}
}

func (c *cluster) disrupt(l *lasting, a spec.Disruption) {
	if a.Kind == spec.VerbOutage {
		c.server.SetOutage(true)
		c.hold(l, spec.APIServer, "", func() bool {
			c.server.SetOutage(false)
			return true
		})
		return
	}
	for p := range c.candidates(a.Target) {
		switch whole := p.answersTo(a.Target, ""); {
		case whole && a.Kind == spec.VerbRestart:
			p.kill()
			c.hold(l, p.Name(), p.Name(), func() bool {
				p.revive()
				return true
			})
		case whole && a.Kind == spec.VerbPause:
			c.pause(l, p.Process, p.Name(), p.Name())
		case a.Kind == spec.VerbPause && p.answersTo(a.Target, "/"+p.workerName):
			c.pause(l, p.worker, p.Name()+"/"+p.workerName, p.Name())
		}
	}
	if a.Kind != spec.VerbRestart {
		c.faultFeeds(l, a.Target)
	}
}

func (c *cluster) pause(l *lasting, part *sim.Process, target, lane string) {
	part.Pause()
	c.hold(l, target, lane, part.Resume)
}

func (c *cluster) faultFeeds(l *lasting, pattern spec.Pattern) {
	for p := range c.candidates(pattern) {
		for _, f := range p.feeds {
			c.faultFeed(l, p, f)
		}
	}
}

func (c *cluster) faultNewFeed(p *process, f *api.Feed) {
	for _, l := range c.faults.lasting {
		c.faultFeed(l, p, f)
	}
}

// faultFeed applies a fault to a feed, if it is aimed there.
func (c *cluster) faultFeed(l *lasting, p *process, f *api.Feed) {
	s := l.step
	if !p.answersTo(spec.Pattern(subjectOf(s.Action)), f.Name[len(p.Name()):]) {
		return
	}
	switch s.Action.Verb() {
	case spec.VerbDelay:
		c.pause(l, f.Wire, f.Name, f.Name)
	case spec.VerbPause:
		c.pause(l, f.Consumer, f.Name, f.Name)
	case spec.VerbDisconnect:
		f.SetDisconnected(true)
		c.hold(l, f.Name, f.Name, func() bool {
			f.SetDisconnected(false)
			return true
		})
	default:
		c.deceive(l, f)
	}
}

// deceive applies the faults that a healthy API server does not have.
func (c *cluster) deceive(l *lasting, f *api.Feed) {
	switch s := l.step; a := s.Action.(type) {
	case spec.Stale:
		replica := &api.Replica{Behind: a.By}
		f.SetReplica(replica)
		s.hits = append(s.hits, func() bool { return replica.Served })
		c.hold(l, f.Name, f.Name, func() bool {
			f.SetReplica(nil)
			return false
		})
	case spec.Drop:
		loss := &api.Loss{Drop: a}
		f.Inject(loss)
		c.faults.heal = append(c.faults.heal, f.Heal)
		s.hits = append(s.hits, func() bool { return loss.Hits > 0 })
	}
}

func (c *cluster) corrupt(s *step, a spec.Corrupt) {
	key := c.store.Key(a.Pod)
	static := c.static(key)
	if static == nil {
		return
	}
	origin := c.nodeByName.Get(static.Node).origin(c.judge.Pod(key).Source)
	origin.SetBroken(key, true)
	c.hold(c.begin(s, a.For), origin.Feed.Name+"/"+key.Path, origin.Feed.Name, func() bool {
		origin.SetBroken(key, false)
		return true
	})
}
