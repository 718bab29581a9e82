package controller

import (
	"iter"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/scenarios/spec"
)

// Call makes a request and waits for the reply.
func (w *Worker) Call(r api.Request) (api.Object, error) {
	w.pool.host.Client.Call(w.Thread, r, w.replied)
	w.co.Wait()
	w.noteWrite(r.Verb)
	return w.result, w.err
}

func (w *Worker) noteWrite(verb spec.RequestVerb) {
	if w.err == nil && w.result != nil && verb != spec.RequestGet && verb != spec.RequestDelete {
		w.Wrote(w.result)
	}
}

// Wrote counts a version among the controller's own writes. See [Loop.AwaitOwnWrites].
func (w *Worker) Wrote(object api.Object) {
	if w.writes != nil {
		w.writes.record(object)
	}
}

// Reply is the answer to a request.
type Reply struct {
	Object api.Object
	Err    error
}

// CallEach makes n requests at once. It yields each reply as it arrives, with the
// number of its request. The loop's body must not wait, or break out.
func (w *Worker) CallEach(n int, request func(int) api.Request) iter.Seq2[int, Reply] {
	return func(yield func(int, Reply) bool) {
		w.verbs = w.verbs[:0]
		for i := range n {
			r := request(i)
			w.verbs = append(w.verbs, r.Verb)
			w.pool.host.Client.Call(w.Thread, r, w.replyTo(i))
		}
		for range n {
			w.co.Wait()
			w.noteWrite(w.verbs[w.answered])
			yield(w.answered, Reply{w.result, w.err})
		}
	}
}

// CallAll is CallEach for the failures alone.
func (w *Worker) CallAll(n int, request func(int) api.Request) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i, reply := range w.CallEach(n, request) {
			if reply.Err != nil {
				yield(i, reply.Err)
			}
		}
	}
}

// replyTo is the handler of the reply to one request of a CallEach.
func (w *Worker) replyTo(i int) func(api.Object, error) {
	if i == len(w.replies) {
		w.replies = append(w.replies, func(result api.Object, err error) {
			w.answered = i
			w.replied(result, err)
		})
	}
	return w.replies[i]
}

// SlowStart stands for slowStartBatch: n requests in batches of 1, 2, 4 and so on,
// stopping after the first with a failure. missed counts those that failed or were
// never made, and err is the last failure.
func (w *Worker) SlowStart(n int, request func(int) api.Request) (missed int, err error) {
	made := 0
	next := func(i int) api.Request { return request(made + i) }
	for batch := 1; made < n && missed == 0; batch *= 2 {
		size := min(batch, n-made)
		for _, failure := range w.CallAll(size, next) {
			missed, err = missed+1, failure
		}
		made += size
	}
	return missed + n - made, err
}
