package controller

import (
	"time"

	"example.com/simrun/model/internal/timing"
	"example.com/simrun/sim"
)

// passCost is the least that a pass takes. With none, a pass would tie with the end of a
// span that is a whole number of periods.
const passCost = time.Millisecond

// Periodic stands for wait.Until. It keeps its phase, but makes only the passes that
// have been asked for.
type Periodic struct {
	thread sim.Thread
	period time.Duration
	pass   func()

	// next is the time of a pass that comes after the last one to have ended.
	next                     time.Duration
	started, demanded, under bool
	timer                    sim.Timer
}

// Init prepares a loop whose every pass ends with a call of Done.
func (p *Periodic) Init(host *Host, period time.Duration, pass func()) {
	*p = Periodic{thread: host.Workers.Thread(), period: period + passCost, pass: pass}
}

// Start begins the loop. Its first pass is due at once, unless it has long been running.
func (p *Periodic) Start(settled bool) {
	p.started, p.next = true, p.thread.Kernel().Elapsed()
	if settled {
		p.next += p.thread.Draw(timing.Phase(timing.Fixed(p.period)))
	}
	p.schedule()
}

// Demand asks for the next pass to be made.
func (p *Periodic) Demand() {
	p.demanded = true
	p.schedule()
}

func (p *Periodic) schedule() {
	if p.started && p.demanded && !p.under && !p.timer.Pending() {
		p.next = max(p.next, p.After(p.thread.Kernel().Elapsed()))
		p.timer = p.thread.At(p.next, p.begin)
	}
}

func (p *Periodic) begin() {
	p.demanded, p.under = false, true
	p.pass()
}

// Done ends a pass.
func (p *Periodic) Done() {
	p.under, p.next = false, p.thread.Kernel().Elapsed()+p.period
	p.schedule()
}

// After is the time of the first pass, made or not, that is not before t.
func (p *Periodic) After(t time.Duration) time.Duration {
	ahead := (p.next - t) % p.period
	if ahead < 0 {
		ahead += p.period
	}
	return t + ahead
}

// Busy reports whether a pass is under way or asked for.
func (p *Periodic) Busy() bool { return p.demanded || p.under }
