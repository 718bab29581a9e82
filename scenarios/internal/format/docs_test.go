package format_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/simrun/scenarios/spec"
)

func manualPage(t *testing.T, name string) string {
	page, err := os.ReadFile("../../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestTheManualsExamplesAreValid(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(manualPage(t, "scenarios.md")+manualPage(t, "settings.md"), -1)
	if len(examples) == 0 {
		t.Fatal("no examples found")
	}
	for _, example := range examples {
		parseBody(t, strings.TrimPrefix(example[1], preamble))
	}
}

func TestTheManualNamesEverySettingEraAndEvent(t *testing.T) {
	manual := manualPage(t, "scenarios.md") + manualPage(t, "settings.md")
	var wanted []string
	for _, s := range spec.AllSettings() {
		wanted = append(wanted, "`"+s.Key+"`", "`"+s.In(spec.Modern.Settings())+"`")
		for _, value := range s.Values {
			wanted = append(wanted, "`"+value+"`")
		}
	}
	for _, row := range spec.History() {
		wanted = append(wanted, "| `"+row.ID+"` | "+row.Date+" | `"+row.Sets[0].Key()+": "+row.Sets[0].Value()+"`")
	}
	for _, event := range spec.Events() {
		if group, verb, _ := strings.Cut(string(event), "."); spec.Verb(verb).Event() == event && event != spec.FaultEnded {
			wanted = append(wanted, "`"+group+".VERB`", "`"+verb+": ")
		} else {
			wanted = append(wanted, "`"+string(event)+"`")
		}
	}
	for _, text := range wanted {
		if !strings.Contains(manual, text) {
			t.Errorf("the manual lacks %s", text)
		}
	}
}
