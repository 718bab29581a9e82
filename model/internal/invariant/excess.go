package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/truth"
)

// excessDelete is no-excess-delete.
type excessDelete struct{ entitlements }

func (c *excessDelete) Attach(run *Run) {
	c.attach(run)
	c.deleted = func(by string, pod truth.Replica) {
		f := mistake(by, pod, pod.Owner.Active()+1)
		f.Class = "deleted a needed pod"
		f.Message = fmt.Sprintf("%s deleted %s, which %s still needed", by, f.Object, pod.Owner.Key.Path)
		run.Report(f)
	}
}
