package page

import (
	"cmp"
	"encoding/json"
	"time"

	"example.com/simrun/report/internal/lanes"
	"example.com/simrun/report/internal/words"
	"example.com/simrun/sim"
)

const (
	lanesShown    = 20  // until the reader asks for more
	leanestLane   = 100 // bytes
	curvesKept    = 40
	curvesShown   = 2
	curveDetail   = 5    // times as many points for a curve on show
	windowsKept   = 200  // of one lane
	bytesPerPoint = 4000 // of the budget, for each point that one track may have
)

// timeline is what the scripts read.
type timeline struct {
	End        time.Duration     `json:"end"`
	Lanes      []json.RawMessage `json:"lanes"`
	Everywhere json.RawMessage   `json:"everywhere"`
	Curves     []json.RawMessage `json:"curves"`
	Beliefs    []json.RawMessage `json:"beliefs"`
	Events     []json.RawMessage `json:"events"`
	// Lacks says what is left out, if anything.
	Lacks string `json:"lacks"`
}

type laneData struct {
	Name      string       `json:"name"`
	Group     string       `json:"group"`
	Position  int          `json:"position"`
	Component bool         `json:"component"`
	Subject   bool         `json:"subject"`
	Folded    bool         `json:"folded"`
	States    track[state] `json:"states"`
	Windows   []window     `json:"windows"`
}

type state struct {
	Label string   `json:"label"`
	Tone  sim.Tone `json:"tone"`
}

type window struct {
	From  time.Duration `json:"from"`
	To    time.Duration `json:"to"`
	Label string        `json:"label"`
	// Tier is shared by no two windows of a lane that touch.
	Tier int `json:"tier"`
}

type curveData struct {
	Name   string `json:"name"`
	Folded bool   `json:"folded"`
	// Each sample is its value, low bound and high bound.
	Samples track[[3]int] `json:"samples"`
}

// packer chooses what of a board goes in a page.
type packer struct {
	*lanes.Board
	scope scope
	out   timeline
	shown map[*lanes.Lane]bool
	// kept gives the position of each lane in the page.
	kept map[*lanes.Lane]int
	// leftOut describes what did not fit; cut says that some track was shortened.
	leftOut []string
	cut     bool
}

// pack encodes a board in about so many bytes, or more if its findings need them, and
// says what that left out. It keeps the named events.
func pack(b *lanes.Board, named []sim.EventID, size int) (data []byte, leftOut string, err error) {
	p := &packer{
		Board: b, scope: scope{focus: b.Focus, end: b.End, points: max(size/bytesPerPoint, 50)},
		out: timeline{End: b.End}, shown: map[*lanes.Lane]bool{}, kept: map[*lanes.Lane]int{},
	}
	vital := p.vitalEvents(named)
	total := &budget{left: size}
	total.spend(0.3, func(b *budget) { p.packLanes(b, vital) })
	total.spend(0.2, p.packCurves)
	total.spend(0.25, p.packBeliefs)
	p.packEvents(total, vital)
	if p.cut {
		p.leftOut = append(p.leftOut, "parts of the longest histories")
	}
	if len(p.leftOut) > 0 {
		p.out.Lacks = words.List(p.leftOut, "and")
		leftOut = "To keep this page small, it leaves out " + p.out.Lacks + ". "
		if len(b.Stories) > 0 {
			leftOut += "It has every violation, with its causes. "
		}
		leftOut += "A --trace file has every event."
	}
	data, err = json.Marshal(p.out)
	return data, leftOut, cmp.Or(total.err, err)
}

func (p *packer) omit(kept, of int, noun, remark string) {
	if kept < of {
		p.leftOut = append(p.leftOut, words.Number(of-kept)+" of "+words.Count(of, noun)+remark)
	}
}

func (p *packer) packLanes(b *budget, vital []sim.EventID) {
	p.out.Everywhere = owe(b, p.windows(p.Everywhere))
	positions := make(map[*lanes.Lane]int, len(p.Lanes))
	for i, lane := range p.Lanes {
		positions[lane] = i
	}
	shown, _ := p.Pick(lanesShown)
	for _, lane := range shown {
		p.shown[lane] = true
	}
	keep := func(pay func(*budget, laneData) json.RawMessage, wanted ...*lanes.Lane) {
		for _, lane := range wanted {
			if _, done := p.kept[lane]; done {
				continue
			}
			if encoded := pay(b, p.lane(lane, positions[lane])); encoded != nil {
				p.kept[lane] = positions[lane]
				p.out.Lanes = append(p.out.Lanes, encoded)
			}
		}
	}
	for _, id := range vital {
		e := p.Trace.Event(id)
		keep(owe, p.Of(e))
		if e.Kind == sim.Violation {
			keep(owe, p.Instances(e.Object)...)
		}
	}
	keep(buy, shown...)
	// Looking at more lanes than could ever fit would only cost time.
	keep(buy, p.Ranked()[:min(len(p.Lanes), len(p.kept)+b.left/leanestLane)]...)
	p.omit(len(p.kept), len(p.Lanes), "lane", "")
}

func (p *packer) lane(l *lanes.Lane, position int) laneData {
	states := newTrack(p.scope, l.States, func(s sim.State) time.Duration { return s.At },
		func(s sim.State) state { return state{text(s.Label), s.Tone} })
	p.cut = p.cut || states.cut
	return laneData{text(l.Name), text(l.Group()), position, l.Role == sim.Component, l.Role == sim.Subject, !p.shown[l], states, p.windows(l.Windows)}
}

func (p *packer) windows(all []sim.Window) []window {
	nearest := newTrack(scope{focus: p.scope.focus, points: windowsKept}, all, func(w sim.Window) time.Duration { return w.From },
		func(w sim.Window) sim.Window { return w })
	p.cut = p.cut || nearest.cut
	var kept []sim.Window
	for _, w := range nearest.Points {
		kept = append(kept, w.Value)
	}
	tiers, _ := lanes.Tiers(kept)
	windows := []window{}
	for i, w := range kept {
		windows = append(windows, window{w.From, w.To, text(w.Label), tiers[i]})
	}
	return windows
}

func (p *packer) packCurves(b *budget) {
	for i, c := range p.Curves[:min(len(p.Curves), curvesKept)] {
		folded, scope := i >= curvesShown || i > 0 && !c.Moves(), p.scope
		if !folded {
			scope.points *= curveDetail
		}
		samples := newTrack(scope, c.Samples, func(s sim.Sample) time.Duration { return s.At },
			func(s sim.Sample) [3]int { return [3]int{s.Value, s.Low, s.High} })
		p.cut = p.cut || samples.cut
		if encoded := buy(b, curveData{text(c.Name), folded, samples}); encoded != nil {
			p.out.Curves = append(p.out.Curves, encoded)
		}
	}
	p.omit(len(p.out.Curves), len(p.Curves), "replica curve", "")
}
