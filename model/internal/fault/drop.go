package fault

import (
	"fmt"

	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

var dropKind = kind{
	verb: spec.VerbDrop,
	of:   func(a spec.Action) Fault { return drop{a.(spec.Drop)} },
	draws: []Draw{{Name: "drop", Odds: often, Make: func(a Aim) spec.Action {
		return spec.Drop{Feed: a.Feed, Event: pick(a, spec.Deleted, spec.Updated, spec.Added), Count: 1 + a.IntN(2)}
	}}},
}

// drop makes a feed's next watch events vanish.
type drop struct{ spec.Drop }

func (f drop) Subject() string { return string(f.Feed) }

func (f drop) String() string {
	return fmt.Sprintf("drops the next %s of %s, as a healthy API server never would", annotate.Count(f.Count, string(f.Event)+" event"), f.Feed)
}

func (drop) Traits() Traits {
	return Traits{Comment: "a healthy API server never does this", Warning: "lost events silently, which a healthy API server never does", Decisive: true}
}

func (f drop) Plainer() spec.Action {
	f.Count = 1
	return f.Drop
}

func (f drop) Inject(in *Injection) {
	in.lastToTheEnd()
	in.onFeeds(f.Feed, func(feed *api.Feed) {
		loss := &api.Loss{Drop: f.Drop}
		feed.Inject(loss)
		in.await(func() bool { return loss.Hits > 0 }, feed.Heal)
	})
}
