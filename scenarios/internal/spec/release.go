package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/scenarios/internal/phrase"
)

// A release is an era too. It has modern's settings, but for those that it names.
type release struct {
	era     Era
	differs string
}

const (
	modernRelease Era = "1.34"
	// LatestWord is a name for the last of the [Releases].
	LatestWord = "latest"
	// ReleasePattern matches a way to write a release. Its group is the era.
	ReleasePattern = `^[vV]?([0-9]+\.[0-9]+)(?:\.[0-9]+)?$`
)

var releases = []release{
	{"1.31", "queue=delta-fifo"},
	{"1.32", "queue=delta-fifo"},
	{"1.33", ""},
	{modernRelease, ""},
	{"1.35", ""},
	{"1.36", ""},
	{"1.37", ""},
}

// Releases lists the eras that are minor releases of Kubernetes, oldest first.
func Releases() []Era {
	all := make([]Era, len(releases))
	for i, r := range releases {
		all[i] = r.era
	}
	return all
}

// Release is the one of the [Releases] that the era equals. It is empty for an era
// that is named after a change.
func (e Era) Release() Era {
	switch {
	case e == "" || e == Modern:
		return modernRelease
	case slices.ContainsFunc(releases, func(r release) bool { return r.era == e }):
		return e
	}
	return ""
}

var releaseSpelling = regexp.MustCompile(ReleasePattern)

// parseRelease returns no era and no error for text that does not look like a release.
func parseRelease(text string) (Era, error) {
	text, latest := strings.TrimSpace(text), releases[len(releases)-1].era
	if strings.EqualFold(text, LatestWord) {
		return latest, nil
	}
	match := releaseSpelling.FindStringSubmatch(text)
	if match == nil {
		return "", nil
	}
	if era := Era(match[1]).Release(); era != "" {
		return era, nil
	}
	return "", fmt.Errorf("there is no era for the release %s; the releases are %s to %s", phrase.Quote(text), releases[0].era, latest)
}
