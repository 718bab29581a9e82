package guest

import (
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"example.com/simrun/scenarios/spec"
)

// at adds a file and line, if there is one, to a phrase.
func at(text, site string) string {
	if site == "" {
		return text
	}
	return text + " (" + site + ")"
}

type siteNote struct {
	note fmt.Stringer
	site string
}

func (n siteNote) String() string { return at(n.note.String(), n.site) }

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

type refusalNote struct {
	verb         spec.RequestVerb
	object, site string
	err          error
}

func (n refusalNote) String() string {
	reason := n.err.Error()
	if apierrors.IsConflict(n.err) || apierrors.IsNotFound(n.err) || apierrors.IsAlreadyExists(n.err) {
		reason = string(apierrors.ReasonForError(n.err))
	}
	return at(fmt.Sprintf("is told that its %s of %s failed: %s", n.verb, n.object, reason), n.site)
}
