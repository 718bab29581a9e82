package sim

import "time"

// Process is a named actor that can be paused and killed. It outlives its
// restarts; what runs in it holds a [Thread].
type Process struct {
	// What every step reads comes first, to share a cache line.
	root      *Process // itself, unless this is a part
	kernel    *Kernel
	life      uint32 // root only: rises with each Kill
	paused    bool
	key       uint64
	scheduled uint64 // root only: steps scheduled by this process's steps
	draws     [sites]uint32

	name                string
	history             uint64   // root only: see ordering
	memory              *Process // root only: the process whose history its steps join
	pausedAt, resumedAt time.Duration
	held                []entry // steps that came due while paused
}

// Process adds a process.
func (k *Kernel) Process(name string) *Process {
	p := k.newProcess(name, mixString(0, name))
	p.root, p.memory = p, p
	return p
}

// newProcess allocates in blocks, so that a process and its parts lie together.
func (k *Kernel) newProcess(name string, key uint64) *Process {
	const block = 7 // Eight would just spill into the allocator's next size class.
	if len(k.unborn) == 0 {
		k.unborn = make([]Process, block)
	}
	p := &k.unborn[0]
	p.kernel, p.name, p.key, k.unborn = k, name, key, k.unborn[1:]
	return p
}

// Part adds a part of p that can be paused by itself and has its own streams of
// choices. It is paused and killed with the whole process, though not with another
// part, and its events carry the process's name.
func (p *Process) Part(name string) *Process {
	part := p.kernel.newProcess(p.name, mixString(p.key, name))
	part.root = p.root
	return part
}

// Name is the actor of the process's events.
func (p *Process) Name() string { return p.name }

// ShareMemory says that the steps of p and of other can affect each other with no event,
// so that a systematic search must tell their orders apart.
func (p *Process) ShareMemory(other *Process) { p.root.memory = other.root.memory }

// Thread returns a handle that schedules steps until the process is next killed.
func (p *Process) Thread() Thread { return Thread{process: p, life: p.root.life} }

// Kill cancels every step of the process and of its parts, and makes their
// Threads inert. A pause stays in force.
func (p *Process) Kill() { p.root.life++ }

// Pause holds the process's steps as they come due.
func (p *Process) Pause() {
	if !p.paused {
		p.paused, p.pausedAt = true, p.kernel.now
	}
}

// Resume ends a pause, and reports whether it held up any step.
func (p *Process) Resume() bool {
	if p.paused {
		p.paused, p.resumedAt = false, p.kernel.now
	}
	held := p.held
	p.held = p.held[:0]
	for _, e := range held {
		e.at = p.kernel.now
		p.kernel.queue.push(e.at, e)
	}
	return len(held) > 0
}

func (p *Process) hold(e entry) {
	if !p.paused {
		p = p.root
	}
	p.held = append(p.held, e)
}

// lastAwake is the latest time at which the process could take a step, other than the instant of a resumption.
func (p *Process) lastAwake() time.Duration {
	at := p.kernel.now
	for _, part := range [...]*Process{p, p.root} {
		if part.paused || (part.resumedAt == p.kernel.now && part.resumedAt > 0) {
			at = min(at, part.pausedAt)
		}
	}
	return at
}

// Thread schedules steps and makes choices for one life of a process.
type Thread struct {
	process *Process
	life    uint32
}

// Kernel is the kernel that the thread runs on.
func (t Thread) Kernel() *Kernel { return t.process.kernel }

// Name is the name of the thread's process.
func (t Thread) Name() string { return t.process.name }

// Alive reports whether the process has not been killed since t was made.
func (t Thread) Alive() bool { return t.life == t.process.root.life }

// Paused reports whether the thread's steps are being held.
func (t Thread) Paused() bool { return t.process.paused || t.process.root.paused }

// At runs fn at the given time, or at once if that has passed.
func (t Thread) At(at time.Duration, fn func()) Timer {
	if at == Never || !t.Alive() {
		return Timer{}
	}
	k := t.process.kernel
	at = max(at, k.now)
	return k.schedule(t, at, at, fn)
}

// After runs fn after a duration drawn from l.
func (t Thread) After(l Latency, fn func()) Timer {
	if l.Max == Never || !t.Alive() {
		return Timer{}
	}
	k := t.process.kernel
	if k.seeded && l.Min < l.Max { // as Draw, without its two calls
		return k.schedule(t, k.now+max(k.stream.between(t.choice(l.Site), l.Min, l.Max), 0), k.now+l.Max, fn)
	}
	return k.schedule(t, k.now+t.Draw(l), k.now+l.Max, fn)
}

// Draw returns a duration from l. Prefer After, whose orderings can be searched.
func (t Thread) Draw(l Latency) time.Duration {
	if l.Min >= l.Max {
		return max(l.Min, 0)
	}
	return max(t.process.kernel.chooser.Between(t.choice(l.Site), l.Min, l.Max), 0)
}

// Pick returns one of 0 to n-1.
func (t Thread) Pick(site Site, n int) int {
	if n < 2 {
		return 0
	}
	k := t.process.kernel
	choice := k.chooser.Pick(t.choice(site), n)
	if k.order != nil {
		k.order.picked(choice)
	}
	return choice
}

func (t Thread) choice(site Site) uint64 {
	p := t.process
	p.draws[site]++
	return p.key + uint64(site)<<32 + uint64(p.draws[site])
}
