package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"example.com/simrun/model"
)

// status is an exit status. As an error it prints nothing, since the results have
// said it all. Any error that wraps no status means badInput.
type status int

const (
	asExpected  status = 0
	unexpected  status = 1
	badInput    status = 2
	noVerdict   status = 3
	interrupted status = 130
	// unread is what a shell reports of a program whose reader has gone.
	unread status = 141
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// stopped gives the status for an error that ended work on input that was read without fault.
func (a app) stopped(err error) status {
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(a.Err, "interrupted")
		return interrupted
	}
	a.Error(err)
	if errors.Is(err, model.ErrRefused) {
		return badInput
	}
	return noVerdict
}

// interruptible ends at the first Ctrl-C, and leaves a second to end the process.
// It is called once the input has been read, since a read would not notice it.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
