package ctrlruntime

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// The waits of client-go's default rate limiter, which doubles them.
const (
	firstRetry = 5 * time.Millisecond
	lastRetry  = 1000 * time.Second
)

// persistent is how often a failure must come before it is more than a race.
const persistent = 4

// numbers matches what may change when the same error is logged again.
var numbers = regexp.MustCompile(`[0-9a-f]*[0-9][0-9a-f]*`)

// failure is an error that a plain controller has logged, or a write of its that has been
// refused. No one sees its syncs end, so only the failure's return shows that it lasts.
type failure struct {
	id     string
	latest *Reconcile
	count  int
	// at is when it last came, and before is the time before that.
	at, before time.Duration
}

// complained hears of a logged error.
func (l *life) complained(text string) {
	if l.Main == nil {
		return
	}
	r := &Reconcile{Process: l.Process, Name: "its objects", Began: l.Kernel.Elapsed(), Err: errors.New(text), Again: true}
	cause := l.Kernel.Cause()
	r.reach(sim.Emit(l.thread, sim.Kind(spec.OperatorReconcile), l.Name(), sim.Text("logs an error: "+text)))
	l.Kernel.Because(cause)
	l.failed(numbers.ReplaceAllString(text, "0"), r)
}

func (l *life) failed(id string, r *Reconcile) {
	i := slices.IndexFunc(l.failures, func(f *failure) bool { return f.id == id })
	if i < 0 {
		i, l.failures = len(l.failures), append(l.failures, &failure{id: id})
	}
	f := l.failures[i]
	f.latest, f.count, f.before, f.at = r, f.count+1, f.at, l.Kernel.Elapsed()
}

func (l *life) succeeded(id string) {
	l.failures = slices.DeleteFunc(l.failures, func(f *failure) bool { return f.id == id })
}

// mayRecur reports whether a failure is the last that has happened, and its retry is still to come.
func (l *life) mayRecur(f *failure) bool {
	wait := min(firstRetry<<min(f.count, 20), lastRetry)
	return f.at >= l.guest.LastActive() && l.Kernel.Elapsed() < f.at+wait+lull
}

// persistentFailures has those that have come again with nothing new to see, and all of
// a controller that has never changed anything.
func (l *life) persistentFailures() (found []*Reconcile) {
	for _, f := range l.failures {
		if !l.wrote || (f.count >= persistent && f.before >= l.guest.LastActive() && f.at > f.before) {
			found = append(found, f.latest)
		}
	}
	return found
}
