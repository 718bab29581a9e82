package world

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"

	"example.com/simrun/model/real/internal/simruntime"
)

// Verbosity is the components' -v. It is the same whether or not anything is kept,
// since code that prepares a message can draw on a process's randomness.
const Verbosity = 4

// Entry is one log call. It is valid during that call only.
type Entry struct {
	Message string
	// Err is nil unless it reports an error.
	Err error
	// Values are the call's own keys and values, and Context the logger's.
	Values, Context []any
}

// Value is the one under a key, or nil.
func (e *Entry) Value(key string) any {
	for _, pairs := range [...][]any{e.Values, e.Context} {
		for i := 0; i+1 < len(pairs); i += 2 {
			if pairs[i] == key {
				return pairs[i+1]
			}
		}
	}
	return nil
}

// Logger takes the log calls of every component.
func (w *World) Logger() logr.Logger { return logr.New(sink{world: w}) }

type sink struct {
	world   *World
	context []any
}

func (sink) Init(logr.RuntimeInfo)  {}
func (sink) Enabled(level int) bool { return level <= Verbosity }

func (s sink) WithName(string) logr.LogSink { return s }

func (s sink) WithValues(pairs ...any) logr.LogSink {
	s.context = slices.Concat(s.context, pairs)
	return s
}

func (s sink) Info(_ int, message string, pairs ...any) {
	s.take("I", Entry{Message: message, Values: pairs, Context: s.context})
}

func (s sink) Error(err error, message string, pairs ...any) {
	s.take("E", Entry{Message: message, Err: err, Values: pairs, Context: s.context})
}

var formatter = funcr.NewFormatter(funcr.Options{})

func (s sink) take(severity string, e Entry) {
	l := s.world.Current()
	if l == nil {
		return
	}
	if l.OnLog != nil {
		l.OnLog(&e)
	}
	if s.world.Log == nil {
		return
	}
	defer simruntime.Enter(simruntime.Enter(s.world.scribe))
	pairs := slices.Concat(e.Context, e.Values)
	if e.Err != nil {
		pairs = append(pairs, "err", e.Err)
	}
	_, text := formatter.FormatInfo(0, e.Message, pairs)
	text = strings.TrimPrefix(text, `"level"=0 "msg"=`)
	if site, found := Caller(InKubernetes); found {
		text = site.String() + " " + text
	}
	s.world.writeLog(l.name, severity, text)
}

// writeLog adds a line. All that comes before 0s has the time 0.000.
func (w *World) writeLog(process, severity, text string) {
	if w.Log != nil {
		fmt.Fprintf(w.Log, "%9.3fs %s %s %s\n", max(time.Since(w.Bubble.Epoch()), 0).Seconds(), severity, process, text)
	}
}
