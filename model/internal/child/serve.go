package child

import (
	"encoding/binary"
	"encoding/gob"
	"io"
	"os"
	"os/signal"
	"runtime/pprof"
	"slices"
	"syscall"

	"example.com/simrun/model/internal/cluster"
	"example.com/simrun/scenarios/spec"
	"example.com/simrun/sim"
)

// Backend is the engine inside a child.
type Backend struct {
	// Refusal says why a scenario cannot be played, or is nil.
	Refusal func(*spec.Scenario) error
	// Play is called at most once. The options' Chooser is a sim.Seed.
	Play func(*spec.Scenario, cluster.Options, Run) *cluster.Outcome
	// Coverage, unless nil, is called after Play.
	Coverage func() []uint32
}

// Run is what a child's run needs beyond its options.
type Run struct {
	Release string
	// Dir is empty, the run's own, and the working directory.
	Dir string
	// Log is nil if no log is wanted.
	Log io.Writer
	// Beat shows that the run is getting on. A child that neither calls it nor has an
	// event for a while is taken to hang. It costs a system call.
	Beat func()
}

// Serve answers the one request of a child's life.
func Serve(in io.Reader, out io.Writer, backend Backend) error {
	_, err := io.WriteString(out, greeting())
	if err != nil {
		return err
	}
	var asked request
	err = gob.NewDecoder(in).Decode(&asked)
	if err != nil {
		return err
	}
	answer, err := backend.answer(asked, out)
	if err != nil {
		return err
	}
	_, err = out.Write([]byte{replyTag})
	if err != nil {
		return err
	}
	return gob.NewEncoder(out).Encode(answer)
}

func (b Backend) answer(asked request, out io.Writer) (*reply, error) {
	answer := &reply{Refusals: make([]string, len(asked.Scenarios))}
	for i, p := range asked.Scenarios {
		s, err := p.open()
		if err == nil {
			err = b.Refusal(s)
		}
		if err != nil {
			answer.Refusals[i] = err.Error()
		} else if asked.Play != nil {
			return answer, b.play(s, asked.Play, out, answer)
		}
	}
	return answer, nil
}

func (b Backend) play(s *spec.Scenario, p *play, out io.Writer, answer *reply) error {
	endOnSignal(p.Dir)
	err := os.Mkdir(p.Dir, 0o700)
	if err != nil {
		return err
	}
	defer remove(p.Dir)
	err = os.Chdir(p.Dir)
	if err != nil {
		return err
	}

	// A failed write means that the parent has gone, and a signal is on its way.
	run := Run{Release: p.Release, Dir: p.Dir, Beat: func() { _, _ = out.Write([]byte{beatTag}) }}
	if p.Log {
		run.Log = logWriter{out}
	}
	options := cluster.Options{Settings: p.Settings, Checks: p.Checks, Chooser: p.Seed, Budget: p.Budget, Observed: p.Observed}
	options.Observe = func(e sim.Event) {
		const eventsPerBeat = 64
		if e.ID%eventsPerBeat == 0 {
			run.Beat()
		}
		if p.Observe {
			answer.Observed = append(answer.Observed, e)
		}
	}
	if p.Record {
		options.Trace = &answer.Trace
	}
	if p.Pods {
		options.Pods = &answer.Pods
	}
	answer.describe(b.Play(s, options, run))
	if b.Coverage != nil {
		answer.Details.Coverage = b.Coverage()
	}
	return nil
}

func (r *reply) describe(o *cluster.Outcome) {
	r.Findings, r.Digest, r.Steps, r.End = o.Findings, o.Digest, o.Steps, o.End
	r.Details = cluster.Details{Warnings: o.Warnings(), CutShort: o.CutShort(), Unfired: o.Unfired(), Summaries: o.Summaries(), Harm: o.Harm()}
	if o.Err != nil {
		r.Err = o.Err.Error()
	}
	for i, e := range r.Trace.Events {
		if _, finding := e.Note.(sim.Finding); !finding && e.Note != nil {
			r.Trace.Events[i].Note = sim.Text(e.Message())
		}
	}
}

type logWriter struct{ out io.Writer }

func (w logWriter) Write(text []byte) (int, error) {
	_, err := w.out.Write(slices.Concat(binary.AppendUvarint([]byte{logTag}, uint64(len(text))), text))
	if err != nil {
		return 0, err
	}
	return len(text), nil
}

// endOnSignal has the child remove its folder and exit when its parent dies, or asks for
// its stacks. The runtime's own dump would lack those of a goroutine that is running.
func endOnSignal(dir string) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, orphaned, syscall.SIGPIPE, syscall.SIGQUIT)
	go func() {
		got := <-signals
		if got == syscall.SIGQUIT {
			const asInAPanic = 2
			_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, asInAPanic)
		}
		remove(dir)
		os.Exit(1)
	}()
}

// orphaned is the signal that a child gets when its parent dies.
const orphaned = syscall.SIGTERM

// remove tries more than once, since a run that is still going may add files meanwhile.
func remove(dir string) {
	const tries = 20
	for range tries {
		err := os.RemoveAll(dir)
		if err == nil {
			return
		}
	}
}
