package kubelet

import (
	"example.com/simrun/model/internal/annotate"
	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/cri"
	"example.com/simrun/model/internal/node/source"
)

// sweepNote describes a cleanup that found containers to kill.
type sweepNote struct {
	containers int
	// queued counts the updates that were waiting for the loop.
	queued  int
	unheard source.Set
}

func (n sweepNote) String() string {
	text := "finds " + annotate.Count(n.containers, "container") + " that it does not want"
	if n.unheard != 0 {
		text += ", with nothing from " + n.unheard.String() + " in its view"
	}
	if n.queued > 0 {
		text += "; " + annotate.Count(n.queued, "update") + " still queued"
	}
	return text
}

type rejectNote struct {
	pod    *api.Key
	reason cri.Reason
}

func (n rejectNote) String() string { return "rejects " + n.pod.Path + " because " + string(n.reason) }

type takenNote struct{ update source.Update }

func (n takenNote) String() string { return "takes up " + n.update.String() }
