package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/scenarios/internal/phrase"
)

const (
	modernRelease Era = "1.34"
	// beforeReleases is the last era of [History] that is older than all of the [Releases].
	beforeReleases Era = "before-129568"
	// LatestWord is a name for the last of the [Releases].
	LatestWord = "latest"
	// ReleasePattern matches a way to write a release. Its group is the era.
	ReleasePattern = `^[vV]?([0-9]+\.[0-9]+)(?:\.[0-9]+)?$`
)

var releases = []Era{"1.31", "1.32", "1.33", modernRelease, "1.35", "1.36", "1.37"}

// Releases lists the eras that are minor releases of Kubernetes, oldest first.
func Releases() []Era { return slices.Clone(releases) }

// ReleaseHistory lists the upstream changes between the [Releases], oldest first. Each
// one's Date is the first release that has it.
func ReleaseHistory() []UpstreamChange {
	return []UpstreamChange{
		{"125796", "1.32", overrides("collectorTimeout=true")},
		{"126287", "1.32", overrides("nodeMonitorGrace=50s")},
		{"126343", "1.32", overrides("admitFinishedOnce=true")},
		{"126870", "1.32", overrides("earlyMirrors=true")},
		{"128053", "1.32", overrides("watchList=manager")},
		{"122646", "1.33", overrides("deadlineFloor=true")},
		{"129568", "1.33", overrides("queue=real-fifo")},
		{"130333", "1.33", overrides("rememberFinishedJobs=true")},
		{"130514", "1.33", overrides("daemonPodsByName=true")},
		{"130905", "1.33", overrides("inPlaceResize=true")},
		{"131359", "1.33", overrides("watchList=none")},
		{"130909", "1.34", overrides("statefulMinReady=true")},
		{"131837", "1.34", overrides("refuseStaticReferences=true")},
		{"132121", "1.34", overrides("lateAvailability=statefulsets")},
		{"132632", "1.34", overrides("collectByVersion=true")},
		{"132704", "1.34", overrides("watchList=manager")},
		{"130487", "1.35", overrides("execProbesStop=true")},
		{"133066", "1.35", overrides("backOffRequeue=true")},
		{"133087", "1.35", overrides("terminatingReplicas=true")},
		{"134180", "1.35", overrides("watchList=all")},
		{"134445", "1.35", overrides("refetchNode=true")},
		{"134746", "1.35", overrides("keepStatusOnRestart=true")},
		{"135428", "1.36", overrides("lateAvailability=none")},
		{"135462", "1.36", overrides("queue=atomic-fifo")},
		{"137212", "1.36", overrides("awaitOwnWrites=true")},
		{"137362", "1.36", overrides("onDemandRelist=true")},
		{"136639", "1.37", overrides("recreateWakeup=any")},
		{"138096", "1.37", overrides("awaitOwnNode=true")},
		{"138698", "1.37", overrides("liveLeaseCheck=true")},
		{"138855", "1.37", overrides("bindRetry=true")},
		{"139466", "1.37", overrides("statefulMaxUnavailable=true")},
		{"140882", "1.37", overrides("execProbesStop=false")},
	}
}

// Release is the one of the [Releases] that the era equals. It is empty for an era
// that is named after a change.
func (e Era) Release() Era {
	switch {
	case e == "" || e == Modern:
		return modernRelease
	case slices.Contains(releases, e):
		return e
	}
	return ""
}

var releaseSpelling = regexp.MustCompile(ReleasePattern)

// parseRelease returns no era and no error for text that does not look like a release.
func parseRelease(text string) (Era, error) {
	text, latest := strings.TrimSpace(text), releases[len(releases)-1]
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
	return "", fmt.Errorf("there is no era for the release %s; the releases are %s to %s", phrase.Quote(text), releases[0], latest)
}
