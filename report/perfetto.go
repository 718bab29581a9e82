package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"time"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/sim"
)

// traceEvent is a record of the Trace Event format. A run is a process, and each
// lane has up to two threads: one for its events and one for its states.
type traceEvent struct {
	Phase    string      `json:"ph"`
	Name     string      `json:"name"`
	Category string      `json:"cat,omitempty"`
	Process  int         `json:"pid"`
	Thread   int         `json:"tid"`
	At       json.Number `json:"ts,omitempty"`
	Length   json.Number `json:"dur,omitempty"`
	ID       int         `json:"id,omitempty"`
	Binding  string      `json:"bp,omitempty"`
	Args     *traceArgs  `json:"args,omitempty"`
}

type traceArgs struct {
	Name string `json:"name,omitempty"`
	*eventFields
	*replicaCounts
}

type replicaCounts struct {
	Ready int `json:"ready"`
	Low   int `json:"low"`
	High  int `json:"high"`
}

// tracer streams records. Thread and flow numbers are unique in the whole file.
type tracer struct {
	out     *bufio.Writer
	err     error
	records int
	process int
	lastID  int
}

func (r Report) writePerfetto(w io.Writer) error {
	t := &tracer{out: bufio.NewWriter(w)}
	t.text(`{"displayTimeUnit":"ms","traceEvents":[`)
	for s, v := range r.traced {
		t.process = t.newID()
		t.emit(traceEvent{Phase: "M", Name: "process_name", Args: &traceArgs{Name: s.Name + ": " + v.title()}})
		t.run(lanes.Arrange(v.Trace)[0])
	}
	t.text("\n]}\n")
	return cmp.Or(t.err, t.out.Flush())
}

func (t *tracer) text(s string) {
	_, err := t.out.WriteString(s)
	t.err = cmp.Or(t.err, err)
}

func (t *tracer) emit(e traceEvent) {
	e.Process, e.Thread = t.process, cmp.Or(e.Thread, t.process)
	encoded, err := json.Marshal(e)
	t.err = cmp.Or(t.err, err)
	if t.records++; t.records > 1 {
		t.text(",")
	}
	t.text("\n" + string(encoded))
}

func (t *tracer) newID() int {
	t.lastID++
	return t.lastID
}

func (t *tracer) thread(name string) int {
	id := t.newID()
	t.emit(traceEvent{Phase: "M", Name: "thread_name", Thread: id, Args: &traceArgs{Name: name}})
	return id
}

func micros(d time.Duration) json.Number { return decimal(d, time.Microsecond) }

func (t *tracer) slice(thread int, category, name string, from, to time.Duration, args *traceArgs) {
	t.emit(traceEvent{Phase: "X", Name: name, Category: category, Thread: thread, At: micros(from), Length: micros(max(to-from, 0)), Args: args})
}

func (t *tracer) run(b *lanes.Board) {
	t.faults("every lane", b.Everywhere)
	threads := map[*lanes.Lane]int{}
	for _, lane := range b.Lanes {
		if len(lane.Events) > 0 {
			threads[lane] = t.thread(lane.Name)
		}
		t.states(lane, b.End)
		t.faults(lane.Name, lane.Windows)
	}
	t.events(b, threads)
	for _, s := range b.Trace.Samples {
		t.emit(traceEvent{Phase: "C", Name: s.Series, At: micros(s.At), Args: &traceArgs{replicaCounts: &replicaCounts{s.Value, s.Low, s.High}}})
	}
}

func (t *tracer) states(lane *lanes.Lane, end time.Duration) {
	if len(lane.States) == 0 {
		return
	}
	thread := t.thread(lane.Name + " (state)")
	for i, s := range lane.States {
		if until := lane.Until(i, end); s.Tone != sim.Absent && until > s.At {
			t.slice(thread, "state", s.Label, s.At, until, nil)
		}
	}
}

// faults opens another thread whenever windows overlap, which slices must not.
func (t *tracer) faults(lane string, windows []sim.Window) {
	type row struct {
		thread int
		free   time.Duration
	}
	var rows []row
	for _, w := range windows {
		i := slices.IndexFunc(rows, func(r row) bool { return r.free <= w.From })
		if i < 0 {
			i, rows = len(rows), append(rows, row{thread: t.thread(lane + " (faults)")})
		}
		rows[i].free = w.To
		t.slice(rows[i].thread, "fault", w.Label, w.From, w.To, nil)
	}
}

// events writes each event as a thin slice, with a flow from its cause. A flow
// finds its slices by time, so events of one instant are moved a little apart.
func (t *tracer) events(b *lanes.Board, threads map[*lanes.Lane]int) {
	const thickness = 4 * time.Nanosecond
	starts := make([]time.Duration, len(b.Trace.Events)+1)
	free := time.Duration(0)
	for _, e := range b.Trace.Events {
		starts[e.ID] = max(e.At, free)
		free = starts[e.ID] + 2*thickness
		fields := fieldsOf(e)
		t.slice(threads[b.Of(e)], "event", string(e.Kind), starts[e.ID], starts[e.ID]+thickness, &traceArgs{eventFields: &fields})
		if e.Cause == 0 {
			continue
		}
		flow := traceEvent{Phase: "s", Name: "causes", Category: "cause", ID: t.newID()}
		flow.Thread, flow.At = threads[b.Of(b.Trace.Event(e.Cause))], micros(starts[e.Cause]+thickness/2)
		t.emit(flow)
		flow.Phase, flow.Binding = "f", "e"
		flow.Thread, flow.At = threads[b.Of(e)], micros(starts[e.ID]+thickness/2)
		t.emit(flow)
	}
}
