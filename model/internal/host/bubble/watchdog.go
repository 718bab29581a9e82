package bubble

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"
)

// The watchdog counts looks rather than seconds, so that a debugger's pause does
// not set it off.
const (
	look = 250 * time.Millisecond
	// A bubble whose goroutines are all blocked is stuck after lockedLooks, and one
	// that is computing or doing I/O after busyLooks.
	lockedLooks = 6
	busyLooks   = 240
	maxDump     = 16 << 20
)

const advice = `the operator has stopped the virtual clock, which moves only while its goroutines wait on timers, API calls and channels of its own. The usual causes are:
  - a mutex held across an API call or a cache read while another goroutine wants it: try one worker, or the runtime of docs/operator-builds.md
  - a channel made outside Setup: make it inside
  - real I/O, or an endless loop
These goroutines are in the way:`

var (
	bubbleTag = regexp.MustCompile(`synctest bubble \d+\b`)
	busyState = regexp.MustCompile(`^goroutine \d+ \[(running|runnable|syscall|IO wait|GC|preempted)`)
)

// ownTag is how stack dumps mark the goroutines of the caller's bubble.
func ownTag() string {
	var header [128]byte
	return string(bubbleTag.Find(header[:runtime.Stack(header[:], false)]))
}

// guard waits, outside the bubble, until it is done or stuck.
func (b *Bubble) guard(tags <-chan string, done <-chan ending) ending {
	ticker := time.NewTicker(look)
	defer ticker.Stop()
	var tag string
	var beats int64
	for still, locked := 0, 0; ; {
		select {
		case end := <-done:
			return end
		case tag = <-tags:
			continue
		case <-ticker.C:
		}
		if now := b.beats.Load(); now != beats {
			beats, still, locked = now, 0, 0
			continue
		}
		stacks, busy := obstacles(tag)
		still, locked = still+1, locked+1
		if busy || len(stacks) == 0 {
			locked = 0
		}
		if locked == lockedLooks || still == busyLooks {
			b.Stop()
			return ending{err: fmt.Errorf("%s\n\n%s", advice, strings.Join(stacks, "\n\n"))}
		}
	}
}

// obstacles returns the stacks of a bubble's goroutines that are not durably
// blocked, and whether any of them is at work.
func obstacles(tag string) (stacks []string, busy bool) {
	dump := make([]byte, maxDump)
	for stack := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		header, _, _ := strings.Cut(stack, "\n")
		if tag != "" && bubbleTag.FindString(header) == tag && !strings.Contains(header, "(durable)") {
			stacks, busy = append(stacks, stack), busy || busyState.MatchString(header)
		}
	}
	return stacks, busy
}
