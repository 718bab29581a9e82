package invariant

import (
	"fmt"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/truth"
	"example.com/simrun/scenarios/spec"
)

// shortfalls follows the workloads that lose ready pods. It breaks no invariant.
type shortfalls struct {
	*Case
	records api.Map[*shortfall]
}

type shortfall struct {
	of *truth.Workload
	// changed is when its count of ready pods last did.
	changed time.Duration
	// present is zero unless it is below its bounds now. worst is the deepest of the dips
	// that are over, and dips counts those.
	present, worst dip
	dips           int
}

// dip is a time for which a workload had fewer pods ready than its bounds allow.
type dip struct {
	from, to    time.Duration
	ready, goal int
}

func (c *shortfalls) written(w *truth.Write) {
	switch {
	case c.Config.WarmingUp:
	case w.Workload != nil:
		c.follow(w.Workload.Top(), false, false)
	case w.Before.Ready && !w.After.Ready && w.Before.Owner != nil:
		c.follow(w.Before.Owner.Top(), true, true)
	case w.After.Ready && !w.Before.Ready && w.After.Owner != nil:
		c.follow(w.After.Owner.Top(), true, false)
	}
}

// follow opens a dip only at a loss, so that a workload which is new or has grown has none.
func (c *shortfalls) follow(w *truth.Workload, changed, lost bool) {
	slot, now := c.records.At(w.Key), c.Kernel.Elapsed()
	if *slot == nil || (*slot).of != w {
		*slot = &shortfall{of: w, changed: now}
		if w.Object != nil && w.Object.Metadata().Created <= 0 {
			(*slot).changed = 0
		}
	}
	s := *slot
	if changed {
		s.changed = now
	}
	low, _ := truth.Bounds(w.Object)
	switch below := w.Ready() < low && !w.Object.Metadata().Deleting(); {
	case below && lost && s.present == (dip{}):
		s.present = dip{from: now, ready: w.Ready(), goal: c.Goal(w.Object)}
	case below && lost:
		s.present.ready = min(s.present.ready, w.Ready())
	case !below && s.present != (dip{}):
		s.present.to = now
		if s.dips == 0 || s.present.ready < s.worst.ready {
			s.worst = s.present
		}
		s.present, s.dips = dip{}, s.dips+1
	}
}

// Shortfalls has a line for each workload that fell below its own bounds, or is short of its
// goal. It is empty unless the run is observed.
func (j *Judge) Shortfalls() (lines []string) {
	c := j.shortfalls
	if c == nil {
		return nil
	}
	for w := range c.Roots {
		s := c.records.Get(w.Key)
		if s == nil || s.of != w {
			s = &shortfall{}
		}
		if s.dips > 0 {
			lines = append(lines, w.Key.Path+": "+s.describeDips())
		}
		if end := c.describeEnd(w, s); end != "" {
			lines = append(lines, w.Key.Path+": "+end)
		}
	}
	return lines
}

func moment(at time.Duration) string {
	return spec.FormatDuration(at.Round(100 * time.Millisecond))
}

func (s *shortfall) describeDips() string {
	d := s.worst
	text := fmt.Sprintf("as few as %d of %d ready from %s to %s", d.ready, d.goal, moment(d.from), moment(d.to))
	if moment(d.from) == moment(d.to) {
		text = fmt.Sprintf("%d of %d ready for a moment at %s", d.ready, d.goal, moment(d.from))
	}
	if s.dips > 1 {
		text += fmt.Sprintf("; it fell below its bounds %d times", s.dips)
	}
	return text
}

func (c *shortfalls) describeEnd(w *truth.Workload, s *shortfall) string {
	if job := api.As[*api.Job](w.Object); job != nil && job.Status.Conditions.Any(api.JobFailed) {
		return "it has failed, with the reason " + job.Status.Reason
	}
	goal, obstacle := c.Goal(w.Object), c.Obstacle(w)
	if obstacle == "" && (w.Ready() >= goal || w.Key.Kind == spec.KindJob) {
		return ""
	}
	text := fmt.Sprintf("%d of %d ready from %s to the end", w.Ready(), goal, moment(s.changed))
	if s.present != (dip{}) && s.present.ready < w.Ready() {
		text += fmt.Sprintf(", and as few as %d after %s", s.present.ready, moment(s.present.from))
	}
	if obstacle != "" {
		text += "; " + obstacle
	}
	return text
}
