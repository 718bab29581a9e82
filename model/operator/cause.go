package operator

import (
	"cmp"
	"slices"
	"strings"

	"example.com/simrun/model/operator/internal/audit"
	"example.com/simrun/scenarios/spec"
)

// symptom is a finding, as one process tells another of it.
type symptom struct {
	Check          spec.Invariant
	Class, Message string
}

// name is the same in every run, and is what Accept takes.
func (s symptom) name() string {
	return strings.TrimPrefix(string(s.Check), checkPrefix) + ": " + s.Class
}

// like counts too many objects as one symptom, whether they stay or not.
func (s symptom) like(other symptom) bool {
	return s.Class == other.Class && (s.Check == other.Check || (audit.Compares(s.Check) && audit.Compares(other.Check)))
}

// acceptance is a finding that the user knows of: all of a check's, if it has no class.
type acceptance struct {
	check spec.Invariant
	class string
}

func (a acceptance) covers(s symptom) bool {
	return (a.class == "" && a.check == s.Check) || s.like(symptom{Check: a.check, Class: a.class})
}

func (a acceptance) String() string {
	return strings.TrimSuffix(symptom{Check: a.check, Class: a.class}.name(), ": ")
}

// sighting is a run with findings.
type sighting struct {
	// number is the run's place in the plan, from 0.
	number   int
	symptoms []symptom
	story    string
}

// caseload sorts a search's findings by their causes, the same in whatever order they come.
type caseload struct {
	accepted  []acceptance
	sightings []sighting

	// causes has the first sighting of each, with only the symptoms that were new.
	causes []sighting
	// met counts the runs that each acceptance has covered.
	met map[acceptance]int
}

func (c *caseload) add(s sighting) {
	i, _ := slices.BinarySearchFunc(c.sightings, s, func(a, b sighting) int { return cmp.Compare(a.number, b.number) })
	if c.sightings = slices.Insert(c.sightings, i, s); i == len(c.sightings)-1 && c.met != nil {
		c.file(s)
		return
	}
	c.causes, c.met = nil, map[acceptance]int{}
	for _, s := range c.sightings {
		c.file(s)
	}
}

// file takes what one check finds in one run to have one cause, which is known if any of
// those symptoms is. But what the scenario shows as written is in every run, and explains nothing else.
func (c *caseload) file(s sighting) {
	symptoms := slices.Clone(s.symptoms)
	if first := c.sightings[0]; first.number == 0 && s.number > 0 {
		symptoms = slices.DeleteFunc(symptoms, func(x symptom) bool { return slices.ContainsFunc(first.symptoms, x.like) })
	}
	explain := func(known func(symptom) bool) (explained bool) {
		for i := slices.IndexFunc(symptoms, known); i >= 0; i = slices.IndexFunc(symptoms, known) {
			check := symptoms[i].Check
			symptoms, explained = slices.DeleteFunc(symptoms, func(x symptom) bool { return x.Check == check }), true
		}
		return explained
	}
	for _, a := range c.accepted {
		if explain(a.covers) {
			c.met[a]++
		}
	}
	for _, cause := range c.causes {
		explain(func(x symptom) bool { return slices.ContainsFunc(cause.symptoms, x.like) })
	}
	if len(symptoms) > 0 {
		c.causes = append(c.causes, sighting{s.number, symptoms, s.story})
	}
}
