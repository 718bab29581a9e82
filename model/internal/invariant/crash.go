package invariant

import "example.com/simrun/model/internal/truth"

// crash is no-crash. No model can break it.
type crash struct{}

func (crash) Attach(run *Run) {
	run.OnCrash(func(c truth.Crash) {
		run.Report(Finding{
			Actor: c.Process, Object: c.Process, Class: "crashed at " + c.Site,
			Message: c.Process + " " + c.How + " at " + c.Site,
		})
	})
}
