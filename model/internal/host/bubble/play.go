package bubble

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/simrun/model/internal/parallel"
)

// drain outlasts a reflector's longest back-off, which cannot be cancelled.
const drain = 2 * time.Minute

// turn lets one bubble run at a time, since each seeds the process's randomness.
var turn sync.Mutex

// ending is how a bubble finished.
type ending struct {
	leaked bool
	err    error
}

// Play calls body in a new bubble. body must tell its goroutines to end before it
// returns; leaked reports whether some did not. Play fails if they block in a way
// that stops the virtual clock, and then leaves body behind.
func Play(t *testing.T, body func(*Bubble)) (leaked bool, err error) {
	turn.Lock()
	defer turn.Unlock()
	defer borrowGlobals()()
	b, tag, done := &Bubble{stockRuntime: true}, make(chan string, 1), make(chan ending, 1)
	go func() {
		var end ending
		defer func() {
			if r := recover(); r != nil {
				end.leaked = strings.HasPrefix(fmt.Sprint(r), "deadlock: main bubble goroutine has exited")
				if !end.leaked {
					end.err = fmt.Errorf("cannot run on virtual time: %v", r)
				}
			}
			done <- end
		}()
		synctest.Test(t, func(*testing.T) {
			tag <- ownTag()
			b.enter()
			end.err = parallel.Safely(func() { body(b) })
			time.Sleep(drain)
		})
	}()
	end := b.guard(tag, done)
	return end.leaked, end.err
}
