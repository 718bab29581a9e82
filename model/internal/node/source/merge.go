package source

import (
	"slices"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// merger stands for podStorage: what each source last said, and the updates that
// a new list gives rise to. It is a pure state machine.
type merger struct {
	// incremental selects PodConfigNotificationIncremental over
	// PodConfigNotificationSnapshotAndUpdates.
	incremental bool
	emptySource spec.EmptySource
	firstBatch  spec.FirstBatch

	pods [len(kinds)]Pods
	seen Set
}

func (m *merger) stored(source spec.Source) *Pods {
	for i, kind := range kinds {
		if kind == source {
			return &m.pods[i]
		}
	}
	panic("source: unknown source " + source)
}

// snapshot stands for podStorage.MergedState.
func (m *merger) snapshot(source spec.Source) Update {
	u := Update{Op: OpSet, Source: source, Covers: m.seen}
	for i, pods := range m.pods {
		u.Pods = slices.Grow(u.Pods, len(pods))
		for _, pod := range pods {
			u.Pods = append(u.Pods, Pod{pod, kinds[i]})
		}
	}
	return u
}

// merge stands for podStorage.Merge. It appends the updates to out.
func (m *merger) merge(out []Update, source spec.Source, pods Pods) []Update {
	first := !m.seen.Has(SetOf(source))
	m.seen |= SetOf(source)
	stored := m.stored(source)
	d := classify(source, *stored, pods)
	*stored = pods
	return m.updates(out, source, &d, first)
}

// mergeChange is merge for a list that differs from the source's last in one pod.
// The last list must not be shared.
func (m *merger) mergeChange(out []Update, source spec.Source, change *api.Change) []Update {
	old, pod := m.stored(source).apply(change), api.As[*api.Pod](change.New)
	if !m.incremental {
		d := classify(source, listOf(old), listOf(pod))
		return m.updates(out, source, &d, false)
	}
	op := OpAdd
	switch {
	case old != nil && pod != nil && old.UID == pod.UID:
		op = opFor(old, pod)
	case old != nil:
		out = append(out, Update{Op: OpRemove, Source: source, Pods: []Pod{{old, source}}})
	}
	if pod != nil && op != "" {
		out = append(out, Update{Op: op, Source: source, Pods: []Pod{{pod, source}}})
	}
	return out
}

func listOf(pod *api.Pod) Pods {
	if pod == nil {
		return nil
	}
	return Pods{pod}
}

// updates appends the messages for a difference. first says that it is from a
// source's first list, which is all additions.
func (m *merger) updates(out []Update, source spec.Source, d *difference, first bool) []Update {
	empty := len(d.adds) == 0
	announce := first && empty && m.emptySource == spec.EmptyAnnounced
	emit := func(op Op, pods []Pod, evenIfEmpty bool) {
		if len(pods) > 0 || evenIfEmpty {
			out = append(out, Update{Op: op, Source: source, Pods: pods})
		}
	}
	if !m.incremental {
		if len(d.adds)+len(d.removes) > 0 || announce {
			out = append(out, m.snapshot(source))
		}
		emit(OpUpdate, d.updates, false)
		emit(OpDelete, d.deletes, false)
		return out
	}
	if first && m.firstBatch != spec.BatchSingle {
		d.splitByPhase()
	}
	emit(OpRemove, d.removes, false)
	emit(OpAdd, d.adds, announce || (first && !empty && m.firstBatch == spec.BatchSplitAlways))
	emit(OpUpdate, d.updates, false)
	emit(OpDelete, d.deletes, false)
	emit(OpReconcile, d.reconciles, false)
	return out
}
