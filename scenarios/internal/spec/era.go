package spec

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/phrase"
)

// Era is a point in upstream's history: "before-ID", "after-ID", [Modern], or one of
// the [Releases].
type Era string

// Modern is Kubernetes 1.34.
const Modern Era = "modern"

// UpstreamChange is one row of history.
type UpstreamChange struct {
	// ID is a pull request number or a commit; the last row's is "modern".
	ID   string
	Date string
	Sets []Override
}

// oldest is what holds before the first change, beyond each behaviour setting's
// first value.
const oldest = "handoff=0s..1ms network=1ms..20ms fileRead=0s..5ms runtimeCall=5ms..50ms " +
	"podStart=500ms..2s podReady=500ms..2s podStop=200ms..1s fileCheck=20s httpCheck=20s housekeeping=2s " +
	"kubeletResync=10s controllerResync=30s podResync=5m expectationsTimeout=3m stallLimit=10s settle=10m " +
	"crashBackOff=10s crashBackOffMax=5m nodeMonitorGrace=40s proxyLag=100ms..1s"

// undated is what came between 2016 and the first of the [Releases], at no one change.
const undated = "victimOrder=full balancerCleanup=finalizer kubeletResync=1m controllerResync=never podResync=never " +
	"podLifecycle=full sharedInformers=true " +
	"recreateWakeup=last deploymentConditions=true nodeLifecycle=true endpointSlices=true"

// History lists the upstream changes, oldest first.
func History() []UpstreamChange {
	return []UpstreamChange{
		{"812", "2014-08-07", overrides("syncLoop=idle-timer")},
		{"2994", "2014-12-17", overrides("sourcesReady=config-seen")},
		{"3355", "2015-01-12", overrides("emptySource=merged")},
		{"8822", "2015-05-28", overrides("tombstone=last-known")},
		{"8927", "2015-05-28", overrides("tombstone=key-only")},
		{"9006", "2015-05-29", overrides("tombstone=last-known")},
		{"13003", "2015-08-26", overrides("syncLoop=housekeeping")},
		{"12963", "2015-09-01", overrides("gracefulDelete=true")},
		{"15167", "2015-10-09", overrides("sourcesReady=kubelet-seen")},
		{"15621", "2015-10-16", overrides("emptySource=announced")},
		{"18546", "2016-01-09", overrides("firstBatch=split-always")},
		{"19940", "2016-02-01", overrides("firstBatch=split")},
		{"20269", "2016-02-05", overrides("cacheSync=wait")},
		{"21856", "2016-02-24", overrides("expectationsStore=explicit expectationsTimeout=never")},
		{"39f0edc", "2016-02-26", overrides("deploymentExpectations=before-write expectationsTimeout=10s")},
		{"22138", "2016-02-28", overrides("deploymentExpectations=none expectationsTimeout=5m")},
		{"22579", "2016-03", overrides("deleteTracking=by-name")},
		{"23141", "2016-03", overrides("firstBatch=single")},
		{"24142", "2016, spring", overrides("informerResync=replay")},
		{"115620", "1.27", overrides("queue=delta-fifo")},
		{"129568", "1.33", overrides("queue=real-fifo")},
		{string(Modern), "by 1.34", overrides(undated +
			" earlyMirrors=true admitFinishedOnce=true collectorTimeout=true nodeMonitorGrace=50s inPlaceResize=true deadlineFloor=true" +
			" rememberFinishedJobs=true daemonPodsByName=true refuseStaticReferences=true watchList=manager lateAvailability=statefulsets collectByVersion=true statefulMinReady=true")},
	}
}

// overrides parses a built-in list of KEY=VALUE pairs.
func overrides(list string) []Override {
	var parsed []Override
	for pair := range strings.FieldsSeq(list) {
		key, value, _ := strings.Cut(pair, "=")
		o, err := ParseOverride(key, value)
		if err != nil {
			panic(err)
		}
		parsed = append(parsed, o)
	}
	return parsed
}

type eraTable struct {
	names    []Era
	settings map[Era]Settings
}

var eras = sync.OnceValue(func() eraTable {
	var s Settings
	for _, setting := range settingTable {
		if len(setting.Values) > 0 {
			Override{setting: setting, value: setting.Values[0]}.apply(&s)
		}
	}
	for _, o := range overrides(oldest) {
		o.apply(&s)
	}
	table := eraTable{settings: map[Era]Settings{}}
	add := func(e Era) { table.names, table.settings[e] = append(table.names, e), s }
	for _, change := range History() {
		after := Modern
		if change.ID != string(Modern) {
			add(Era("before-" + change.ID))
			after = Era("after-" + change.ID)
		}
		for _, o := range change.Sets {
			o.apply(&s)
		}
		add(after)
	}
	s = overridden(table.settings[beforeReleases], overrides(undated+" lateAvailability=all"))
	changes := ReleaseHistory()
	for _, release := range releases {
		for _, change := range changes {
			if change.Date == string(release) {
				s = overridden(s, change.Sets)
			}
		}
		table.settings[release] = s
	}
	return table
})

// Eras lists the eras of [History], oldest first. The last is Modern.
func Eras() []Era { return slices.Clone(eras().names) }

// Settings is the era's behaviour. The empty era is Modern. It panics for any
// other that neither [Eras] nor [Releases] lists.
func (e Era) Settings() Settings {
	if e == "" {
		e = Modern
	}
	s, ok := eras().settings[e]
	if !ok {
		panic("spec: unknown era " + e)
	}
	return s
}

// ParseEra reads an era's name, in any letter case. It also reads v1.34 and 1.34.3 as
// "1.34", and "latest" as the last of the [Releases].
func ParseEra(text string) (Era, error) {
	era, err := parseRelease(text)
	if era != "" || err != nil {
		return era, err
	}
	names := append(Eras(), LatestWord)
	era, err = phrase.ParseKeyword("era", text, names)
	if _, near := suggest.Related(text, names); err != nil && !near {
		err = fmt.Errorf("%w; expected modern, latest, a release such as 1.35, before-ID or after-ID, as `simrun settings` lists them", err)
	}
	return era, err
}
