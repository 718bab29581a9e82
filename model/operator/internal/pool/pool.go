// Package pool shares a test's work with child processes, each of which is the same test
// started again.
package pool

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	// childVariable tells a child which [Call] it is to serve.
	childVariable = "SIMRUN_CHILD"
	// mark begins the lines that a child writes for its parent, among whatever its test prints.
	mark = "simrun-child: "
	// grace is how long a child has to end its test, once it is not needed.
	grace = 5 * time.Second
	// lastWords is how many lines of a lost child's output are kept.
	lastWords = 5
)

// Call is one of a test's calls for a pool, which a child finds again by counting.
type Call struct {
	t      *testing.T
	number int
}

var calls = struct {
	sync.Mutex
	made map[*testing.T]int
}{made: map[*testing.T]int{}}

// NewCall returns a test's next.
func NewCall(t *testing.T) Call {
	calls.Lock()
	defer calls.Unlock()
	calls.made[t]++
	return Call{t, calls.made[t]}
}

func (c Call) String() string { return fmt.Sprint(c.number, " ", c.t.Name()) }

// IsChild reports whether a pool started this process.
func IsChild() bool { return os.Getenv(childVariable) != "" }

// Selector is the value of -run that picks only t.
func Selector(t *testing.T) string {
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

// Serve is for a child. If it was started for this call, it answers its parent's questions
// and then ends the test. Otherwise it does nothing.
func Serve[Q, A any](c Call, answer func(Q) A) {
	if os.Getenv(childVariable) != c.String() {
		return
	}
	fmt.Print("\n", mark, "\n") // It is ready.
	for questions := json.NewDecoder(os.Stdin); ; {
		var q Q
		if questions.Decode(&q) != nil {
			c.t.SkipNow()
		}
		text, err := json.Marshal(answer(q))
		if err != nil {
			c.t.Fatal(err)
		}
		fmt.Printf("\n%s%s\n", mark, text)
	}
}

// Pool is this process and its children. Each works on one question at a time.
type Pool[Q, A any] struct {
	// idle holds those that are free. nil stands for this process.
	idle     chan *child
	dismiss  context.CancelFunc
	starting sync.WaitGroup
	children []*child

	mu   sync.Mutex
	lost []error
}

// Start starts children, which join in as they become ready.
func Start[Q, A any](c Call, children int) *Pool[Q, A] {
	ctx, dismiss := context.WithCancel(context.Background())
	p := &Pool[Q, A]{idle: make(chan *child, children+1), dismiss: dismiss}
	p.idle <- nil
	for range children {
		child, err := spawn(ctx, c)
		if err != nil {
			p.lose(err)
			continue
		}
		p.children = append(p.children, child)
		p.starting.Go(func() {
			_, err := child.hear()
			if err == nil {
				p.idle <- child
			} else if ctx.Err() == nil {
				p.lose(err)
			}
		})
	}
	return p
}

// Ask waits for a free process. If that is this one, it calls local. If a child is lost,
// another takes its question. Any goroutine may ask.
func (p *Pool[Q, A]) Ask(question func() Q, local func() A) A {
	for {
		child := <-p.idle
		if child == nil {
			defer func() { p.idle <- nil }()
			return local()
		}
		var answer A
		_ = json.NewEncoder(child.in).Encode(question()) // If it has gone, its output says why.
		text, err := child.hear()
		if err == nil {
			err = json.Unmarshal([]byte(text), &answer)
		}
		if err == nil {
			p.idle <- child
			return answer
		}
		p.lose(err)
	}
}

func (p *Pool[Q, A]) lose(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lost = append(p.lost, err)
}

// Close ends the children, and says why any was lost before that.
func (p *Pool[Q, A]) Close() error {
	p.dismiss()
	for _, child := range p.children {
		_ = child.Wait() // Its test's verdict is of no interest.
	}
	p.starting.Wait()
	return errors.Join(p.lost...)
}

type child struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func spawn(ctx context.Context, c Call) (*child, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, binary, append([]string{"-test.run=" + Selector(c.t)}, ownArguments(os.Args[1:])...)...)
	cmd.Dir, cmd.Env = startedIn, append(os.Environ(), childVariable+"="+c.String())
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr, cmd.Cancel, cmd.WaitDelay = cmd.Stdout, in.Close, grace
	return &child{cmd, in, bufio.NewReader(out)}, cmd.Start()
}

// ownArguments leaves out the flags of package testing, which name files and other tests.
func ownArguments(args []string) (own []string) {
	for i := 0; i < len(args); i++ {
		name, _, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		f := flag.Lookup(name)
		if f == nil || !strings.HasPrefix(name, "test.") || name == "test.short" {
			own = append(own, args[i])
		} else if _, alone := f.Value.(interface{ IsBoolFlag() bool }); !alone && !joined {
			i++
		}
	}
	return own
}

// startedIn is the folder in which the tests began. One may since have left it.
var startedIn, _ = os.Getwd()

// hear returns the next line that is meant for the parent.
func (c *child) hear() (string, error) {
	var others []string
	for {
		line, err := c.out.ReadString('\n')
		if err != nil {
			return "", fmt.Errorf("a child process ended early, saying: %s", strings.Join(others, " / "))
		}
		if text, marked := strings.CutPrefix(line, mark); marked {
			return text, nil
		}
		if line = strings.TrimSpace(line); line != "" {
			others = append(others[max(len(others)-lastWords+1, 0):], line)
		}
	}
}
