package child

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"example.com/simrun/model/internal/cluster"
)

// limits are what a child may take before it is stopped, and its stacks are shown.
type limits struct {
	silence time.Duration // of real time
	memory  int64         // resident bytes
}

var stockLimits = limits{silence: time.Minute, memory: 4 << 30}

const (
	// look is how often a child is examined.
	look = 100 * time.Millisecond
	// dumpTime is how long a child has to print its stacks before it is killed.
	dumpTime = 10 * time.Second
)

var (
	errHung     = errors.New("hung")
	errMemory   = errors.New("ran out of memory")
	errStranger = errors.New("is of another version or build than this program")
)

// process is one child's life.
type process struct {
	limits
	// heard is set by each frame, and cleared by each look.
	heard atomic.Bool
}

// ask starts a child, and returns its reply once it has ended.
func (e Engine) ask(ctx context.Context, asked request) (*reply, error) {
	var in, complaints bytes.Buffer
	err := gob.NewEncoder(&in).Encode(asked)
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd := exec.CommandContext(life, e.program, Command)
	cmd.Stdin, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = &in, &complaints, attributes(), dumpTime
	cmd.Cancel = func() error {
		if exceeded(context.Cause(life)) {
			// If the child cannot answer the first signal, its runtime answers the second.
			time.AfterFunc(dumpTime/2, func() { _ = cmd.Process.Signal(syscall.SIGABRT) })
			return cmd.Process.Signal(syscall.SIGQUIT)
		}
		return cmd.Process.Kill()
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	// The kernel signals the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err = cmd.Start()
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, unusable(fmt.Sprintf("cannot start the real engine: %v", err))
	}

	p := &process{limits: e.limits}
	go func() { stop(p.watch(life, cmd.Process.Pid)) }()
	answer, readErr := p.read(bufio.NewReader(out), e.log)
	if readErr != nil && !errors.Is(readErr, io.EOF) {
		stop(readErr)
	}
	_ = cmd.Wait() // the reply, or the lack of one, says more
	said := complaints.String()
	switch cause := context.Cause(life); {
	case readErr == nil:
		return answer, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case exceeded(cause):
		return nil, &cluster.Breakdown{Why: fmt.Sprint(program, " ", cause), Stacks: said}
	case errors.Is(readErr, errStranger):
		return nil, unusable(strings.TrimSpace(fmt.Sprintf("the real engine at %s %v\n%s", e.program, errStranger, said)))
	case cause != nil:
		return nil, &cluster.Breakdown{Why: fmt.Sprintf("cannot follow %s: %v", program, cause), Stacks: said}
	}
	return nil, &cluster.Breakdown{Why: fmt.Sprintf("%s died in mid-run: %s", program, cmd.ProcessState), Stacks: said}
}

func exceeded(err error) bool { return errors.Is(err, errHung) || errors.Is(err, errMemory) }

// watch returns when ctx ends, or with the limit that the child has passed. It counts its
// looks rather than read the clock, so that time in which both were suspended is no silence.
func (p *process) watch(ctx context.Context, pid int) error {
	ticker := time.NewTicker(look)
	defer ticker.Stop()
	for silent := time.Duration(0); silent < p.silence; silent += look {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		if resident(pid) > p.memory {
			return fmt.Errorf("%w: the limit is %d MiB", errMemory, p.memory>>20)
		}
		heard := p.heard.Swap(false)
		if heard {
			silent = 0
		}
	}
	return fmt.Errorf("%w: the run got no further in %s of real time", errHung, p.silence)
}

// read follows a child's output to its reply. The error is io.EOF if that never comes.
func (p *process) read(out *bufio.Reader, log io.Writer) (*reply, error) {
	hello, _ := out.ReadSlice('\n')
	if string(hello) != greeting() {
		return nil, errStranger
	}
	for {
		next, err := out.ReadByte()
		if err != nil {
			return nil, err
		}
		p.heard.Store(true)
		switch next {
		case beatTag:
		case logTag:
			err = copyLog(log, out)
		case replyTag:
			answer := &reply{}
			return answer, gob.NewDecoder(out).Decode(answer)
		default:
			err = fmt.Errorf("it sent a frame of the unknown kind %q", next)
		}
		if err != nil {
			return nil, err
		}
	}
}

func copyLog(log io.Writer, out *bufio.Reader) error {
	length, err := binary.ReadUvarint(out)
	if err != nil {
		return err
	}
	_, err = io.CopyN(log, out, int64(length))
	return err
}
