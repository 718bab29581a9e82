package scenarios_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/simrun/scenarios"
	"example.com/simrun/scenarios/spec"
)

var update = flag.Bool("update", false, "rewrite docs/catalog.md")

const (
	pagePath = "../docs/catalog.md"
	pageHead = `# Catalog

These scenarios are built in: ` + "`simrun NAME` runs one, and `simrun show NAME` prints it" + `. The last column
gives the variants that are meant to break something. This page is made from the files by
` + "`go test ./scenarios -update`" + `.
`
	tableHead = "\n| Scenario | Story | Upstream | Breaks |\n|---|---|---|---|\n"
)

var reference = regexp.MustCompile(`#(\d{3,})|\b(39f0edc)\b`)

// references links the upstream changes that a scenario names or runs around, or
// that set what it varies. Failing those, it names the mechanism's page.
func references(s *spec.Scenario, controlled bool) string {
	var ids []string
	for _, match := range reference.FindAllStringSubmatch(s.Description, -1) {
		ids = append(ids, match[1]+match[2])
	}
	for _, v := range s.Variants {
		for _, change := range spec.History() {
			varies := slices.ContainsFunc(change.Sets, func(set spec.Override) bool {
				return slices.ContainsFunc(v.Overrides[len(s.Base.Overrides):], func(o spec.Override) bool { return o.Key() == set.Key() })
			})
			if change.ID != "modern" && len(v.Violates) > 0 && (varies || strings.HasSuffix(string(v.Era), "-"+change.ID)) {
				ids = append(ids, change.ID)
			}
		}
	}
	var links []string
	for _, id := range ids {
		link := fmt.Sprintf("[#%s](https://github.com/kubernetes/kubernetes/issues/%[1]s)", id)
		if strings.ContainsAny(id, "abcdef") {
			link = fmt.Sprintf("[%s](https://github.com/kubernetes/kubernetes/commit/%[1]s)", id)
		}
		if !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	switch {
	case len(links) > 0:
		return strings.Join(links, ", ")
	case controlled:
		return "[controllers](fidelity-control-plane.md)"
	}
	return "[kubelet](fidelity.md)"
}

func TestCatalogPageIsCurrent(t *testing.T) {
	sections := map[bool]string{}
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Read(name)
		s, err := spec.Parse(name+".yaml", data)
		if err != nil {
			t.Fatal(err)
		}
		var breaks []string
		for _, v := range s.Variants {
			if list := fmt.Sprint(v.Violates); len(v.Violates) > 0 {
				breaks = append(breaks, strings.Replace(v.Name, "default", "modern", 1)+": `"+strings.ReplaceAll(list[1:len(list)-1], " ", "`, `")+"`")
			}
		}
		controlled := slices.ContainsFunc(s.Objects, func(o spec.Object) bool { return o.Ref().Kind != spec.KindPod })
		sections[controlled] += fmt.Sprintf("| [%s](../scenarios/%[1]s.yaml) | %s | %s | %s |\n",
			name, s.Description, references(s, controlled), strings.Join(breaks, "; "))
	}
	want := pageHead + "\n## The kubelet\n" + tableHead + sections[false] + "\n## The control plane\n" + tableHead + sections[true]
	if *update {
		if err := os.WriteFile(pagePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(pagePath); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run go test ./scenarios -update", pagePath, err)
	}
}
