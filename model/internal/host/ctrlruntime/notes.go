package ctrlruntime

// beginNote names the object, which is known only once the reconciler has read it.
type beginNote struct{ reconcile *Reconcile }

func (n beginNote) String() string { return "reconciles " + n.reconcile.Name }

type crashNote struct{ subject, last string }

func (n crashNote) String() string {
	text := "dies part-way through reconciling " + n.subject
	if n.last != "" {
		text += ", after its " + n.last
	}
	return text
}
