package report

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"example.com/simrun/sim"
)

// eventLine is one line of [JSONLines]. Each names its run, so that lines can be
// filtered one by one.
type eventLine struct {
	Scenario string      `json:"scenario"`
	Variant  string      `json:"variant"`
	Seed     uint64      `json:"seed"`
	At       json.Number `json:"at"`
	eventFields
}

// eventFields are what both trace formats say of an event.
type eventFields struct {
	ID        sim.EventID   `json:"id"`
	Cause     sim.EventID   `json:"cause,omitempty"`
	Event     sim.Kind      `json:"event"`
	Actor     string        `json:"actor"`
	Object    string        `json:"object"`
	Message   string        `json:"message"`
	Invariant string        `json:"invariant,omitempty"`
	Believed  string        `json:"believed,omitempty"`
	Truth     string        `json:"truth,omitempty"`
	Causes    []sim.EventID `json:"causes,omitempty"`
}

func fieldsOf(e sim.Event) eventFields {
	f, _ := e.Note.(sim.Finding)
	return eventFields{e.ID, e.Cause, e.Kind, e.Actor, e.Object, e.Message(), f.Invariant, f.Believed, f.Truth, f.Causes}
}

func (r Report) writeJSONLines(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	for s, v := range r.traced {
		for _, e := range v.Trace.Events {
			if err := encoder.Encode(eventLine{s.Name, v.Name, v.Seed, decimal(e.At, time.Second), fieldsOf(e)}); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// traced yields the variants that have a trace.
func (r Report) traced(yield func(Scenario, Variant) bool) {
	for _, s := range r.Scenarios {
		for _, v := range s.Variants {
			if v.Trace != nil && !yield(s, v) {
				return
			}
		}
	}
}

// decimal writes d exactly, in a unit that is a power of ten.
func decimal(d, unit time.Duration) json.Number {
	fraction := strconv.FormatInt(int64(unit+d%unit), 10)[1:]
	return json.Number(strconv.FormatInt(int64(d/unit), 10) + strings.TrimRight("."+fraction, ".0"))
}
