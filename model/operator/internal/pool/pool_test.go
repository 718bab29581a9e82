package pool

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// askChild keeps this process busy until a child has been asked.
func askChild(p *Pool[string, string], question string) string {
	asked, answer := make(chan bool), make(chan string)
	p.Ask(nil, func() string {
		go func() {
			answer <- p.Ask(func() string { close(asked); return question }, func() string { return "the parent" })
		}()
		<-asked
		return ""
	})
	return <-answer
}

func TestAChildServesTheCallThatStartedIt(t *testing.T) {
	for _, name := range []string{"first", "second"} {
		call := NewCall(t)
		if IsChild() {
			Serve(call, func(q string) string {
				fmt.Print("an unfinished line")
				return name + q
			})
			continue
		}
		p := Start[string, string](call, 1)
		if got, err := askChild(p, "?"), p.Close(); got != name+"?" || err != nil {
			t.Errorf("the %s call got %q, %v", name, got, err)
		}
	}
}

func TestALostChildLosesNoQuestion(t *testing.T) {
	call := NewCall(t)
	Serve(call, func(string) string {
		fmt.Println("out of luck")
		os.Exit(1)
		return ""
	})
	p := Start[string, string](call, 1)
	if got, err := askChild(p, "?"), p.Close(); got != "the parent" || !strings.Contains(fmt.Sprint(err), "ended early, saying: out of luck") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAChildGetsOnlyTheTestsOwnFlags(t *testing.T) {
	got := ownArguments(strings.Fields("-test.v -seeds 3 -test.run X -test.timeout=1m -test.short -test.paniconexit0 -mine=a"))
	if want := strings.Fields("-seeds 3 -test.short -mine=a"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
