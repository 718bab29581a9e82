package invariant

import (
	"fmt"

	"example.com/simrun/model/internal/truth"
)

// surplusPods is no-surplus-pods.
type surplusPods struct{ entitlements }

func (c *surplusPods) Attach(run *Run) {
	c.attach(run)
	c.created = func(by string, pod truth.Replica) {
		f := mistake(by, pod, pod.Owner.Active()-1)
		f.Class = "created a surplus pod"
		f.Message = fmt.Sprintf("%s created %s, which %s did not need", by, f.Object, pod.Owner.Key.Path)
		run.Report(f)
	}
}
