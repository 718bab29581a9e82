package ctrlruntime

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-logr/logr"

	"example.com/simrun/model/internal/host/bubble"
	"example.com/simrun/model/internal/host/guest"
)

// panicMessage is how apimachinery logs a panic, which is reported as one.
const panicMessage = "Observed a panic"

// logSink passes logs on to the user's logger, and notes a plain controller's errors.
type logSink struct {
	world *World
	out   logr.Logger
	// life is nil for klog's sink, which all processes share.
	life *life
	// latest, unless nil, keeps the last message: klog logs a fatal one as information.
	latest *atomic.Pointer[string]
}

// intercept takes over klog, and what would end the test's process, for the run.
func (w *World) intercept() {
	catchPanics()
	sink := &logSink{world: w, latest: new(atomic.Pointer[string])}
	sink.latest.Store(new(""))
	for _, p := range slices.Backward(w.processes) {
		if p.Logger.GetSink() != nil {
			sink.out = p.Logger
		}
	}
	w.Bubble.Intercept(logr.New(sink), sink.exit)
}

// exit ends the calling goroutine at once, and then its process.
func (s *logSink) exit(code int) {
	err := fmt.Errorf("it exited through klog with code %d: %s", code, guest.WithSite(*s.latest.Load(), s.world.Site()))
	s.post(err.Error(), func(l *life) { l.quit(err) })
	runtime.Goexit()
}

// post has admit called on the kernel's goroutine. What comes through klog is put down
// to the process that was last active.
func (s *logSink) post(detail string, admit func(*life)) {
	if s.life != nil {
		s.life.post(nil, guest.PhaseResult, detail, func() { admit(s.life) })
		return
	}
	s.world.Bubble.Post(bubble.Key{Detail: detail}, func() {
		var latest *life
		for _, p := range s.world.processes {
			if p.life != nil && (latest == nil || p.guest.LastActive() > latest.guest.LastActive()) {
				latest = p.life
			}
		}
		if latest != nil && !s.world.dying {
			admit(latest)
		}
	})
}

func (*logSink) Init(logr.RuntimeInfo) {}

func (s *logSink) Enabled(level int) bool { return level == 0 || s.out.V(level).Enabled() }

func (s *logSink) Info(level int, message string, pairs ...any) {
	if s.latest != nil {
		s.latest.Store(&message)
	}
	s.out.V(level).Info(message, pairs...)
}

func (s *logSink) Error(err error, message string, pairs ...any) {
	s.out.Error(err, message, pairs...)
	if message == panicMessage || (s.life != nil && s.life.Main == nil) {
		return
	}
	text := describeError(err, message, pairs)
	if s.latest != nil {
		s.latest.Store(&text)
	}
	located := guest.WithSite(text, s.world.Site())
	s.post(located, func(l *life) { l.complained(located) })
}

func describeError(err error, message string, pairs []any) string {
	var text strings.Builder
	text.WriteString(message)
	if err != nil {
		fmt.Fprintf(&text, ": %v", err)
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		fmt.Fprintf(&text, ", %v=%v", pairs[i], pairs[i+1])
	}
	return text.String()
}

func (s logSink) WithValues(pairs ...any) logr.LogSink {
	s.out = s.out.WithValues(pairs...)
	return &s
}

func (s logSink) WithName(name string) logr.LogSink {
	s.out = s.out.WithName(name)
	return &s
}
