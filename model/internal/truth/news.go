package truth

import (
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
)

// Delivery is a message from a source that has reached a kubelet's sync loop.
type Delivery struct {
	Node string
	source.Update
	// First is set if this life of the kubelet has had no other from that source.
	First bool
}

// OnDelivery has fn told of each message that a sync loop takes, before it acts on it.
func (s *State) OnDelivery(fn func(Delivery)) { s.onDelivery = append(s.onDelivery, fn) }

// Delivered notes that a kubelet's sync loop has taken a message.
func (s *State) Delivered(node string, u source.Update, first bool) {
	s.onDelivery.tell(Delivery{Node: node, Update: u, First: first})
}

// Lists reports whether the message stands for all that a source holds, so that it
// tells of a pod by leaving it out.
func (d *Delivery) Lists(from source.Set) bool {
	return d.Covers.Has(from) || (d.First && source.SetOf(d.Source) == from)
}

// OnCorruption has fn told of each static pod whose manifest is about to become unparsable.
func (s *State) OnCorruption(fn func(*api.Pod)) { s.onCorruption = append(s.onCorruption, fn) }

// Corrupting notes that a static pod's manifest is about to become unparsable.
func (s *State) Corrupting(pod *api.Pod) { s.onCorruption.tell(pod) }

// OnFreshStart has fn told of each [State.FreshStart].
func (s *State) OnFreshStart(fn func(process string)) { s.onFreshStart = append(s.onFreshStart, fn) }

// FreshStart notes a new life of a control-plane process whose earlier lives have no
// request still on its way.
func (s *State) FreshStart(process string) { s.onFreshStart.tell(process) }
