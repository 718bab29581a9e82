package sim_test

import (
	"fmt"
	"time"

	"example.com/simrun/sim"
)

// Two processes talk over a channel, and the trace links each effect to its cause.
func Example() {
	var trace sim.Trace
	kernel := sim.New(sim.Seed(1), &trace)
	defer kernel.Close()
	client, server := kernel.Process("client").Thread(), kernel.Process("server").Thread()

	loop := server.Select(sim.Latency{Min: time.Second, Max: time.Second})
	requests := sim.Receive(loop, 1, func(name string) {
		sim.Emit(server, "served", name, sim.Text("serves "+name))
		loop.Wait()
	})
	loop.Wait()
	client.At(time.Hour, func() {
		sim.Emit(client, "asked", "index", sim.Text("asks for index"))
		requests.Send(client, "index", nil)
	})

	kernel.Run(2*time.Hour, 100)
	for _, event := range trace.Events {
		fmt.Printf("%d at %v: %s %s (cause %d)\n", event.ID, event.At, event.Actor, event.Message(), event.Cause)
	}
	// Output:
	// 1 at 1h0m0s: client asks for index (cause 0)
	// 2 at 1h0m1s: server serves index (cause 1)
}

// A paused process takes its overdue steps when it is resumed.
func ExampleProcess_Pause() {
	kernel := sim.New(sim.Seed(1), nil)
	defer kernel.Close()
	worker := kernel.Process("worker")
	worker.Thread().At(time.Second, func() { fmt.Println("ran at", kernel.Elapsed()) })

	worker.Pause()
	kernel.Run(time.Minute, 100)
	worker.Resume()
	kernel.Run(time.Hour, 100)
	// Output: ran at 1m0s
}
