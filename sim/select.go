package sim

import "time"

// Select is Go's select statement over channels and tickers. When several cases
// are ready, the Chooser picks one.
type Select struct {
	thread  Thread
	wakeup  Latency
	cases   []selectCase
	tickers []*Ticker
	blocked bool  // Wait found nothing ready, and nothing has woken it
	alarm   Timer // the next tick that matters, while blocked

	choose, ring func()

	// room keeps the usual number of cases beside the select in memory.
	room struct {
		cases   [4]selectCase
		tickers [2]*Ticker
		values  [2]Ticker
	}
}

type selectCase interface {
	ready() bool
	take()
}

// Select makes a select with no cases. wakeup is how long its goroutine takes
// to get going when a case is ready; its site also serves for the picks.
func (t Thread) Select(wakeup Latency) *Select {
	s := &Select{thread: t, wakeup: wakeup}
	s.cases, s.tickers, s.choose = s.room.cases[:0], s.room.tickers[:0], s.chooseCase
	return s
}

// Wait runs the handler of one case, in a later step. Call it again, when the
// handler's work is done, for the next.
func (s *Select) Wait() {
	if s.countReady() > 0 {
		s.thread.After(s.wakeup, s.choose)
		return
	}
	s.blocked = true
	s.setAlarm()
}

// Blocked reports whether the select is waiting with nothing ready.
func (s *Select) Blocked() bool { return s.blocked }

// wake makes a blocked select look at its cases again.
func (s *Select) wake() {
	if !s.blocked {
		return
	}
	s.skipIdleTicks()
	s.blocked = false
	s.alarm.Stop()
	s.thread.After(s.wakeup, s.choose)
}

func (s *Select) skipIdleTicks() {
	for _, t := range s.tickers {
		if t.idle {
			t.skip(s.thread.process.lastAwake())
		}
	}
}

func (s *Select) setAlarm() {
	s.alarm.Stop()
	var first *Ticker
	for _, t := range s.tickers {
		if !t.idle && (first == nil || t.next < first.next) {
			first = t
		}
	}
	if first == nil {
		return
	}
	if s.ring == nil {
		s.ring = s.wake
	}
	s.alarm = s.thread.At(first.next, s.ring)
}

func (s *Select) countReady() int {
	n := 0
	for _, c := range s.cases {
		if c.ready() {
			n++
		}
	}
	return n
}

func (s *Select) chooseCase() {
	n := s.countReady()
	if n == 0 {
		s.Wait()
		return
	}
	n = s.thread.Pick(s.wakeup.Site, n)
	for _, c := range s.cases {
		if !c.ready() {
			continue
		}
		if n == 0 {
			c.take()
			return
		}
		n--
	}
}

// Ticker is a case that is ready once a period. As in Go, one tick is kept while
// the receiver is busy and the rest are dropped.
type Ticker struct {
	sel    *Select
	period Latency
	next   time.Duration
	idle   bool
	// anyPhase is set until the first tick that matters has fixed the phase.
	anyPhase bool
	phase    Timer
	cause    EventID
	handle   func()
}

// Ticker adds an idle ticker to the select. Its first tick comes after one
// period if fresh is set. Otherwise it has been running for an unknown time,
// and the Chooser decides its phase.
func (s *Select) Ticker(period Latency, fresh bool, handle func()) *Ticker {
	var t *Ticker
	if n := len(s.tickers); n < len(s.room.values) {
		t = &s.room.values[n]
	} else {
		t = new(Ticker)
	}
	*t = Ticker{sel: s, period: period, next: Never, idle: true, anyPhase: !fresh, handle: handle}
	if fresh {
		t.advance(s.thread.Kernel().now)
	}
	s.cases, s.tickers = append(s.cases, t), append(s.tickers, t)
	return t
}

// Idle declares that the handler has nothing to do. Ticks that find the select
// blocked then cost nothing; those that find it busy or paused are kept as usual.
func (t *Ticker) Idle() { t.idle = true }

// Demand undoes Idle. The next tick counts as a consequence of the latest event.
func (t *Ticker) Demand() {
	s := t.sel
	t.cause = s.thread.Kernel().cause
	if !t.idle {
		return
	}
	if s.blocked {
		t.skip(s.thread.process.lastAwake())
	}
	t.idle = false
	switch {
	case t.anyPhase && !t.phase.Pending():
		phase := Latency{Site: t.period.Site, Max: t.period.Max}
		if p := s.thread.process; phase.Max != Never && !s.thread.Paused() { // A tick may have come in a pause that has just ended.
			phase.Min = p.lastAwake() - p.kernel.now
			phase.Max += phase.Min
		}
		t.phase = s.thread.After(phase, func() {
			t.anyPhase, t.next = false, s.thread.Kernel().now
			s.wake()
		})
	case s.blocked:
		s.setAlarm()
	}
}

// Demanded reports whether the ticker is not idle.
func (t *Ticker) Demanded() bool { return !t.idle }

func (t *Ticker) ready() bool { return t.next <= t.sel.thread.Kernel().now }

func (t *Ticker) take() {
	k := t.sel.thread.Kernel()
	t.skip(k.now)
	if !t.idle {
		k.cause = t.cause
	}
	t.handle()
}

// skip drops the ticks up to and including the given time.
func (t *Ticker) skip(until time.Duration) {
	if t.next > until {
		return
	}
	period := max(t.sel.thread.Draw(t.period), 1)
	t.next += ((until-t.next)/period + 1) * period
}

func (t *Ticker) advance(from time.Duration) {
	if t.period.Max != Never {
		t.next = from + t.sel.thread.Draw(t.period)
	}
}
