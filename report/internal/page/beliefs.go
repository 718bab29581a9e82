package page

import (
	"slices"
	"time"

	"example.com/simrun/sim"
)

type beliefData struct {
	Holder   string        `json:"holder"`
	Subject  string        `json:"subject"`
	Believed track[string] `json:"believed"`
	Truth    track[string] `json:"truth"`
}

type topic struct{ holder, subject string }

// history is all that one holder believed about one subject, and all that was true.
type history struct {
	topic
	believed, truth []sim.Belief
	rank            int
}

// histories sorts beliefs by topic. When a holder forgets everything, each of
// its topics gets an empty belief.
func histories(beliefs []sim.Belief) []*history {
	var all []*history
	byTopic := map[topic]*history{}
	held := map[string][]*history{}
	for _, b := range beliefs {
		if b.Subject == "" {
			for _, h := range held[b.Holder] {
				if h.believed[len(h.believed)-1].Value != "" {
					h.believed = append(h.believed, sim.Belief{At: b.At})
				}
			}
			delete(held, b.Holder)
			continue
		}
		key := topic{b.Holder, b.Subject}
		h := byTopic[key]
		if h == nil {
			h = &history{topic: key}
			byTopic[key] = h
			all = append(all, h)
		}
		if b.Truth {
			if n := len(h.truth); n > 0 && h.truth[n-1].At == b.At {
				h.truth = h.truth[:n-1] // it lasted no time
			}
			h.truth = append(h.truth, b)
			continue
		}
		if len(h.believed) == 0 || h.believed[len(h.believed)-1].Value == "" {
			held[b.Holder] = append(held[b.Holder], h)
		}
		h.believed = append(h.believed, b)
	}
	return all
}

// packBeliefs prefers those that bear on a story, then on the lanes shown.
func (p *packer) packBeliefs(b *budget) {
	shown := map[string]bool{}
	for lane := range p.shown { //maporder:ok fills a set
		shown[lane.Name] = true
	}
	rank := func(h *history) int {
		rank := 0
		changes := len(h.believed) > 1 || len(h.truth) > 1
		for _, reason := range []bool{p.Mentions(h.subject), p.Mentions(h.holder), shown[h.subject], shown[h.holder], changes} {
			if rank *= 2; reason {
				rank++
			}
		}
		return rank
	}
	all := histories(p.Trace.Beliefs)
	for _, h := range all {
		h.rank = rank(h)
	}
	slices.SortStableFunc(all, func(a, b *history) int { return b.rank - a.rank })
	for _, h := range all {
		encoded := buy(b, beliefData{text(h.holder), text(h.subject), p.values(h.believed), p.values(h.truth)})
		if encoded == nil {
			break
		}
		p.out.Beliefs = append(p.out.Beliefs, encoded)
	}
	p.omit(len(p.out.Beliefs), len(all), "belief", "")
}

func (p *packer) values(beliefs []sim.Belief) track[string] {
	t := newTrack(p.scope, beliefs, func(b sim.Belief) time.Duration { return b.At }, func(b sim.Belief) string { return text(b.Value) })
	p.cut = p.cut || t.cut
	return t
}
