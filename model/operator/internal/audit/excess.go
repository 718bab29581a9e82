package audit

import (
	"fmt"
	"slices"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/invariant"
	"example.com/simrun/sim"
)

// aWhile is the least time for which an excess counts.
const aWhile = time.Second

// brood is the objects of one kind that operators have made for one owner.
type brood struct {
	name broodName
	// owner is empty for objects that were made for none.
	owner string
	live  []api.UID
	size
}

// broodName is the same from run to run.
type broodName string

// size is the most objects that a brood has had at once, and how many in all.
type size struct{ peak, made int }

func (s size) atLeast(other size) size { return size{max(s.peak, other.peak), max(s.made, other.made)} }

type broodKey struct {
	name  broodName
	owner api.UID
}

// join adds a new object to its brood.
func (h *History) join(m *api.Meta, owner api.Owner) *brood {
	var path string
	if controller := m.Controller(); controller.Key != nil {
		owner = controller
	}
	if owner.Key != nil {
		path = owner.Key.Path
	}
	key := broodKey{broodName(string(m.Key.Kind) + " " + h.Mask(path)), owner.UID}
	b := h.broods[key]
	if b == nil {
		b = &brood{name: key.name, owner: path}
		h.broods[key] = b
	}
	b.live = append(b.live, m.UID)
	b.size = size{max(b.peak, len(b.live)), b.made + 1}
	return b
}

func (b *brood) leave(uid api.UID) {
	b.live = slices.DeleteFunc(b.live, func(other api.UID) bool { return other == uid })
}

func (h *History) sizes() map[broodName]size {
	sizes := map[broodName]size{}
	for _, b := range h.broods { //maporder:ok it finds maxima
		sizes[b.name] = sizes[b.name].atLeast(b.size)
	}
	return sizes
}

// excessChildren is no-excess-children. It reports an excess when that ends, since one that
// remains is same-end-state's. A late deletion is none: more objects must have been made.
type excessChildren struct {
	reporter
	excesses map[*brood]*excess
}

type excess struct {
	began *Write
	most  int
}

func (c *excessChildren) Attach(run *invariant.Run) {
	if c.Reference == nil {
		return
	}
	c.excesses = map[*brood]*excess{}
	c.onChange = append(c.onChange, func(_ api.Author, change *api.Change, write *Write) {
		if b := c.recordOf(change.Object()).brood; b != nil {
			c.check(run, b, change, write)
		}
	})
}

func (c *excessChildren) check(run *invariant.Run, b *brood, change *api.Change, write *Write) {
	limit, e := c.Reference.broods[b.name], c.excesses[b]
	switch exceeds := limit.peak > 0 && len(b.live) > limit.peak && b.made > limit.made; {
	case exceeds && e == nil:
		c.excesses[b] = &excess{write, len(b.live)}
	case exceeds:
		e.most = max(e.most, len(b.live))
	case e != nil:
		delete(c.excesses, b)
		done, want := c.scenarioWrites, c.Reference.scenarioWrites
		if change.At-e.began.At >= aWhile && slices.Equal(done, want[:min(len(done), len(want))]) {
			c.report(run, c.finding(b, e, change))
			c.Kernel.Because(change.Cause)
		}
	}
}

func (c *excessChildren) finding(b *brood, e *excess, last *api.Change) invariant.Finding {
	group, whose := c.Mask(e.began.Key.Path), ""
	if b.owner != "" {
		whose = " for " + b.owner
	}
	return c.blame(invariant.Finding{
		Object: group, Class: tooMany + c.role(group), Clues: []sim.EventID{last.Cause},
		Message: fmt.Sprintf("for %s, there were up to %d of %s%s, and never more than %d in a run with no fault",
			(last.At - e.began.At).Round(time.Second), e.most, last.Key.Kind, whose, c.Reference.broods[b.name].peak),
	}, e.began)
}
