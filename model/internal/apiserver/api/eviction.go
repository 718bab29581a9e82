package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// maxDisruptedPods is upstream's MaxDisruptedPodSize.
const maxDisruptedPods = 2000

// The reasons for which an eviction is refused.
var (
	// ErrBudgetSpent and ErrBudgetStale are upstream's 429, after which kubectl drain tries again.
	ErrBudgetSpent = errors.New("its budget allows no disruption")
	ErrBudgetStale = errors.New("its budget's status is out of date")

	ErrManyBudgets    = errors.New("it has more than one budget")
	ErrBudgetNegative = errors.New("its budget allows a negative number of disruptions")
	ErrBudgetBacklog  = errors.New("its budget has too many evictions that are not confirmed")
)

// TooManyRequests reports whether an eviction was refused only for now.
func TooManyRequests(err error) bool {
	return errors.Is(err, ErrBudgetSpent) || errors.Is(err, ErrBudgetStale)
}

// Ruling is what its budget says of a pod's eviction.
type Ruling struct {
	// Budget is nil if none has a say.
	Budget *Budget
	// Spared says that the budget lets the pod go at no cost, since it is not ready.
	Spared bool
	// Refusal is nil if the pod may go.
	Refusal error
}

// Evict stands for EvictionREST.Create. Its steps are one here, so they never conflict.
// Like upstream, it spends the budget before it looks at the preconditions.
func (s *Store) Evict(by Author, key *Key, options DeleteOptions) (Object, error) {
	return s.EvictThrough(by, key, options, func(spent *Budget) (Object, error) { return s.Update(by, spent) })
}

// EvictThrough is Evict with the caller's own way to write the budget's next version.
func (s *Store) EvictThrough(by Author, key *Key, options DeleteOptions, write func(*Budget) (Object, error)) (Object, error) {
	pod := As[*Pod](key.current)
	if pod == nil {
		return nil, ErrNotFound
	}
	ruling := s.RuleOnEviction(pod)
	switch {
	case ruling.Refusal != nil:
		sim.EmitAs(s.kernel, by.Name, sim.Kind(spec.EvictionRefused), key.Path, evictionNote{key, ruling})
		return nil, ruling.Refusal
	case ruling.Spared:
		options.Version = 0 // Upstream puts the version that it read in place of the client's.
	case ruling.Budget != nil:
		_, err := write(ruling.Budget.spentOn(DisruptedPod{key.Name, s.kernel.Elapsed()}))
		if err != nil {
			return nil, err
		}
	}
	if !options.allow(&pod.Meta) {
		return nil, ErrConflict
	}
	if !pod.Deleting() {
		sim.EmitAs(s.kernel, by.Name, sim.Kind(spec.PodEvicted), key.Path, evictionNote{key, ruling})
	}
	_, err := s.Patch(by, key, pod.UID, MarkDisrupted{}.Apply)
	if err != nil {
		return nil, err
	}
	by.Evicts, options.Version = true, 0
	return s.Delete(by, key, options)
}

// RuleOnEviction consults a pod's budget, and changes nothing.
func (s *Store) RuleOnEviction(pod *Pod) (ruling Ruling) {
	if !pod.Active() || pod.Status.Phase == Pending {
		return ruling
	}
	for _, key := range s.Topic(spec.KindPodDisruptionBudget).keys {
		budget := As[*Budget](key.current)
		if budget == nil || !budget.Covers(pod) {
			continue
		}
		if ruling.Budget != nil {
			return Ruling{Refusal: ErrManyBudgets}
		}
		ruling.Budget = budget
	}
	switch {
	case ruling.Budget == nil:
	case !pod.Status.Ready() && ruling.Budget.sparesUnhealthy():
		ruling.Spared = true
	default:
		ruling.Refusal = ruling.Budget.refusal()
	}
	return ruling
}

func (b *Budget) sparesUnhealthy() bool {
	return b.Spec.AlwaysAllow || (b.Status.CurrentHealthy >= b.Status.DesiredHealthy && b.Status.DesiredHealthy > 0)
}

// refusal stands for the checks of checkAndDecrement.
func (b *Budget) refusal() error {
	switch status := &b.Status; {
	case status.ObservedGeneration < b.Generation:
		return ErrBudgetStale
	case status.DisruptionsAllowed < 0:
		return ErrBudgetNegative
	case len(status.Disrupted) > maxDisruptedPods:
		return ErrBudgetBacklog
	case status.DisruptionsAllowed == 0:
		return ErrBudgetSpent
	}
	return nil
}

// spentOn is the budget's next version, with one more eviction.
func (b *Budget) spentOn(pod DisruptedPod) *Budget {
	spent := Copy(b)
	all := slices.DeleteFunc(slices.Clone(b.Status.Disrupted), func(have DisruptedPod) bool { return have.Name == pod.Name })
	i, _ := slices.BinarySearchFunc(all, pod.Name, func(have DisruptedPod, name string) int { return strings.Compare(have.Name, name) })
	spent.Status.Disrupted = slices.Insert(all, i, pod)
	spent.Status.DisruptionsAllowed--
	return spent
}

type evictionNote struct {
	pod *Key
	Ruling
}

func (n evictionNote) String() string {
	switch {
	case n.Refusal == nil:
		return "evicts " + n.pod.Path
	case n.Budget == nil:
		return fmt.Sprintf("may not evict %s: %v", n.pod.Path, n.Refusal)
	}
	return fmt.Sprintf("may not evict %s: %v (%s: %s)", n.pod.Path, n.Refusal, n.Budget.Key.Path, n.Budget.describe())
}
