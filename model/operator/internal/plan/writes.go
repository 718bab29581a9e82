package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/model/internal/search/generate"
	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// likeness is what makes a write a repeat of another.
type likeness struct {
	process, object, site string
	verb                  spec.RequestVerb
	subresource           rest.Subresource
	// act is the time of the latest of the user's actions.
	act time.Duration
}

// readWrites lists the operators' writes, those at which a fault is likeliest to do harm first:
//
//   - A write that is new, since the user's latest action, comes before any that repeats one.
//   - A write to another object comes before one to the reconciled object. That is
//     mostly its status, which the next reconcile works out afresh.
//   - The actions take turns, the last one first, since nothing follows to mend what it leaves.
//
// Past the scenario's duration it takes only a new verb or kind, and makes the trials long enough for that.
func (s *Survey) readWrites() {
	type ranked struct {
		generate.Write
		tier, turn int
		act        time.Duration
	}
	var writes []ranked
	repeats, turns, sorts := map[likeness]int{}, map[ranked]int{}, map[likeness]bool{}
	for _, write := range s.writesAndCalls() {
		like := likeness{process: write.Process.Name(), object: string(write.Key.Kind), verb: write.Verb, subresource: write.Subresource}
		if write.At >= s.scenario.Duration && sorts[like] {
			continue
		}
		sorts[like] = true
		s.duration = max(s.duration, (write.At + aftermath).Truncate(aftermath))
		like.object, like.site, like.act = s.history.Mask(write.Key.Path), write.Site, s.actBefore(write.Event)
		rank := ranked{tier: 2 * repeats[like], act: like.act}
		if write.Subresource == rest.Status || (write.Reconcile != nil && write.Reconcile.Subject == write.Key) {
			rank.tier++
		}
		writes = append(writes, ranked{s.aimAt(write), rank.tier, turns[rank], rank.act})
		repeats[like]++
		turns[rank]++
	}
	slices.SortStableFunc(writes, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.turn, b.turn), cmp.Compare(b.act, a.act))
	})
	for _, w := range writes {
		s.Writes = append(s.Writes, w.Write)
	}
}

// writesAndCalls has a call of an outside system as a write to an object named after its resource.
func (s *Survey) writesAndCalls() []*audit.Write {
	all := slices.Clone(s.history.Writes)
	for _, call := range s.history.Calls {
		key := &api.Key{Path: string(call.Resource), Ref: spec.Ref{Kind: spec.Kind(call.Resource)}}
		all = append(all, &audit.Write{Write: call.Write, Event: call.Event, At: s.trace.Event(call.Event).At, Key: key})
	}
	slices.SortStableFunc(all, func(a, b *audit.Write) int { return cmp.Compare(a.Event, b.Event) })
	return all
}

func (s *Survey) actBefore(id sim.EventID) time.Duration {
	for _, e := range slices.Backward(s.trace.Events[:id]) {
		if strings.HasPrefix(string(e.Kind), "action.") && spec.Event(e.Kind) != spec.VerbExpect.Event() {
			return e.At
		}
	}
	return 0
}

func (s *Survey) aimAt(write *audit.Write) generate.Write {
	w := generate.Write{Process: spec.Pattern(write.Process.Name()), Verb: write.Verb, Resource: write.Resource, After: s.after(write.Event)}
	// A write from outside any reconcile has no event of its own before it.
	w.Before = generate.Moment{At: write.At - 1}
	if write.After != 0 {
		w.Before = s.after(write.After)
	}
	return w
}
