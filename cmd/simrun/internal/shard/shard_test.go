package shard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/simrun/model/explore"
	"example.com/simrun/scenarios/spec"
)

func line(runs int) string {
	return fmt.Sprintf(`{"version":"1","runs":%d,"findings":[{"scenario":"{\"version\": x}\n"}],"reached":{}}`, runs)
}

func TestScan(t *testing.T) {
	var spread bytes.Buffer
	if err := json.Indent(&spread, []byte(line(2)), "", "  "); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		text          string
		runs, damaged []int
	}{
		"no line ends":  {text: line(1) + line(2), runs: []int{1, 2}},
		"an array":      {text: "[" + line(1) + "," + line(2) + "]\n", runs: []int{1, 2}},
		"indented":      {text: line(1) + "\n" + spread.String() + "\nnote: x\n" + line(3), runs: []int{1, 2, 3}},
		"sorted keys":   {text: `{"findings": [], "runs": 4, "version": "1"}`, runs: []int{4}},
		"other JSON":    {text: `{"level":"info"}` + "\n" + `{"version":"1","ok":true}` + "\n{\n"},
		"cut short":     {text: "x\n" + line(1)[:22] + "\n" + line(2) + "\n", runs: []int{2}, damaged: []int{2}},
		"cut and abuts": {text: line(1)[:22] + line(2) + "\n\n" + line(3)[:30], runs: []int{2}, damaged: []int{1, 3}},
		"kubectl logs": {runs: []int{1, 2}, text: "[pod/a-0-x/simrun] 2025-03-14T09:30:00.1Z note: {odd}\r\n" +
			"[pod/a-0-x/simrun] 2025-03-14T09:30:00.2Z " + line(1) + "\r\nerror: container is waiting to start\r\n" +
			"[pod/a-1-y/simrun] 2025-03-14T09:30:00.3Z " + line(2) + "interrupted\r\n"},
	} {
		results, damaged := scan([]byte(c.text))
		var runs []int
		for _, r := range results {
			runs = append(runs, r.Runs)
		}
		if !slices.Equal(runs, c.runs) || !slices.Equal(damaged, c.damaged) {
			t.Errorf("%s: results %v and damaged lines %v, want %v and %v", name, runs, damaged, c.runs, c.damaged)
		}
	}
}

// A pod killed as it printed is retried, and PowerShell saves the log as UTF-16.
func TestMergeOfASavedLog(t *testing.T) {
	options := explore.Options{Runs: 20, Variant: spec.Variant{Checks: []spec.Invariant{spec.NoPrematureKill}}}
	search := func(shard explore.Shard) string {
		options.Shard = shard
		result, err := explore.Search(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(Result{Version: "1", Result: result})
		return string(text)
	}
	first, second := search(explore.Shard{Index: 0, Count: 2}), search(explore.Shard{Index: 1, Count: 2})
	log, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(second + "\r\n" + first[:50] + "\r\n" + first + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	merged, err := Reader{strings.NewReader(log), "1", func(w string) { warnings = append(warnings, w) }}.Merge([]string{"-"})
	text, _ := json.Marshal(merged)
	if diff := cmp.Diff(search(explore.Shard{}), string(text)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "stdin:2: ") {
		t.Errorf("warnings are %q", warnings)
	}
}

func TestShardsOfOneEarlierReleaseAreMerged(t *testing.T) {
	for _, test := range []struct{ first, second, want string }{
		{"0.1.0", "0.1.0", ""},
		{"0.9.0", "0.9.0", ""},
		{"0.10.0", "0.10.0", ""},
		{"0.1.0", "0.10.0", "a result of simrun 0.10.0 cannot be merged with those of simrun 0.1.0"},
		{"0.11.0", "0.11.0", `a result of simrun "0.11.0" cannot be merged by simrun 0.10.0`},
		{"new", "new", `a result of simrun "new" cannot be merged by simrun 0.10.0`},
	} {
		const shard = `{"version":%q,"runs":1,"shard":{"index":%d,"count":2,"groups":[]}}`
		log := fmt.Sprintf(shard+"\n"+shard, test.first, 0, test.second, 1)
		merged, err := Reader{Stdin: strings.NewReader(log), Version: "0.10.0"}.Merge([]string{"-"})
		switch {
		case test.want == "" && (err != nil || merged.Runs != 2 || merged.Version != "0.10.0"):
			t.Errorf("%s: got %+v, %v", test.first, merged, err)
		case test.want != "" && (err == nil || !strings.HasSuffix(err.Error(), test.want)):
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

// Whatever comes before it, a result on a line of its own is found.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{"", line(1), line(1)[:22], "{\n\"version\":", `{"findings":[{"version":`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, noise string) {
		results, _ := scan([]byte(noise + "\n" + line(77) + "\n"))
		if len(results) == 0 || results[len(results)-1].Runs != 77 {
			t.Errorf("lost the result after %q", noise)
		}
	})
}
