package spec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/lists"
	"example.com/simrun/scenarios/internal/phrase"
)

// Setting describes one key of [Settings].
type Setting struct {
	Key     string
	Meaning string
	// Values lists a behaviour setting's values, oldest first. A timing setting
	// has none.
	Values []string

	periodic bool // at 0s, time would stand still
	get      func(*Settings) string
	set      func(*Settings, Override)
}

// In is the setting's value in s, as a file would give it.
func (d Setting) In(s Settings) string { return d.get(&s) }

// AllSettings describes every setting.
func AllSettings() []Setting {
	all := make([]Setting, len(settingTable))
	for i, s := range settingTable {
		all[i] = *s
	}
	return all
}

func behaviour[T ~string](key, meaning string, field func(*Settings) *T, values ...T) *Setting {
	s := &Setting{
		Key: key, Meaning: meaning,
		get: func(s *Settings) string { return string(*field(s)) },
		set: func(s *Settings, o Override) { *field(s) = T(o.value) },
	}
	for _, v := range values {
		s.Values = append(s.Values, string(v))
	}
	return s
}

func timing(key, meaning string, field func(*Settings) *Timing) *Setting {
	return &Setting{
		Key: key, Meaning: meaning,
		get: func(s *Settings) string { return field(s).String() },
		set: func(s *Settings, o Override) { *field(s) = o.timing },
	}
}

func period(key, meaning string, field func(*Settings) *Timing) *Setting {
	s := timing(key, meaning, field)
	s.periodic = true
	return s
}

var settingTable = []*Setting{
	behaviour("syncLoop", "What wakes the kubelet's sync loop",
		func(s *Settings) *SyncLoop { return &s.SyncLoop }, LoopConfigTicker, LoopIdleTimer, LoopHousekeeping),
	behaviour("sourcesReady", "When the kubelet may kill pods that it does not know",
		func(s *Settings) *SourcesReady { return &s.SourcesReady }, ReadyUnchecked, ReadyConfigSeen, ReadyKubeletSeen, ReadyPerSource),
	behaviour("emptySource", "How far the news of a source with no pods travels",
		func(s *Settings) *EmptySource { return &s.EmptySource }, EmptySilent, EmptyMerged, EmptyAnnounced),
	behaviour("firstBatch", "Whether a source's first pods reach the loop in one message",
		func(s *Settings) *FirstBatch { return &s.FirstBatch }, BatchSingle, BatchSplitAlways, BatchSplit),
	{
		Key: "gracefulDelete", Meaning: "Whether a deleted pod stays in the API until it has stopped", Values: []string{"false", "true"},
		get: func(s *Settings) string { return strconv.FormatBool(s.GracefulDelete) },
		set: func(s *Settings, o Override) { s.GracefulDelete = o.value == "true" },
	},
	behaviour("queue", "The queue between a reflector and its cache",
		func(s *Settings) *Queue { return &s.Queue }, QueueDeltaFIFO2015, QueueDeltaFIFO, QueueRealFIFO),
	behaviour("tombstone", "What a handler learns of a delete that a relist uncovered",
		func(s *Settings) *Tombstone { return &s.Tombstone }, TombstoneKeyOnly, TombstoneLastKnown),
	behaviour("informerResync", "Whether a resync lists again or replays the cache",
		func(s *Settings) *InformerResync { return &s.InformerResync }, ResyncRelist, ResyncReplay),
	behaviour("cacheSync", "Whether workers wait for their caches to fill",
		func(s *Settings) *CacheSync { return &s.CacheSync }, CacheSyncSkip, CacheSyncWait),
	behaviour("expectationsStore", "How an expired expectation is dropped",
		func(s *Settings) *ExpectationsStore { return &s.ExpectationsStore }, StoreRacyTTL, StoreExplicit),
	behaviour("deleteTracking", "How expected deletes are ticked off",
		func(s *Settings) *DeleteTracking { return &s.DeleteTracking }, TrackCount, TrackByName),
	behaviour("victimOrder", "How pods are ranked for a scale-down",
		func(s *Settings) *VictimOrder { return &s.VictimOrder }, VictimsCoarse, VictimsFull),
	behaviour("deploymentExpectations", "When the Deployment controller records what it waits for",
		func(s *Settings) *DeploymentExpectations { return &s.DeploymentExpectations }, ExpectAfterWrite, ExpectBeforeWrite, ExpectNone),
	behaviour("balancerCleanup", "What makes sure that a load balancer is deleted",
		func(s *Settings) *BalancerCleanup { return &s.BalancerCleanup }, CleanupOnEvent, CleanupFinalizer),

	timing("handoff", "One goroutine waking another; one handler or sync step", func(s *Settings) *Timing { return &s.Handoff }),
	timing("network", "One message, one way", func(s *Settings) *Timing { return &s.Network }),
	timing("fileRead", "Reading the manifests", func(s *Settings) *Timing { return &s.FileRead }),
	timing("runtimeCall", "One call to the container runtime", func(s *Settings) *Timing { return &s.RuntimeCall }),
	timing("podStart", "A container starting", func(s *Settings) *Timing { return &s.PodStart }),
	timing("podReady", "A started container becoming ready", func(s *Settings) *Timing { return &s.PodReady }),
	timing("podStop", "A container stopping", func(s *Settings) *Timing { return &s.PodStop }),
	period("fileCheck", "Period of the manifest directory's scan", func(s *Settings) *Timing { return &s.FileCheck }),
	period("httpCheck", "Pause between fetches of the manifest URL", func(s *Settings) *Timing { return &s.HTTPCheck }),
	period("housekeeping", "Period of the kubelet's housekeeping", func(s *Settings) *Timing { return &s.Housekeeping }),
	period("kubeletResync", "Period of the kubelet's resync", func(s *Settings) *Timing { return &s.KubeletResync }),
	period("controllerResync", "Resync period of controllers' informers, other than for pods", func(s *Settings) *Timing { return &s.ControllerResync }),
	period("podResync", "Resync period of controllers' pod informers", func(s *Settings) *Timing { return &s.PodResync }),
	timing("expectationsTimeout", "Age at which an expectation expires", func(s *Settings) *Timing { return &s.ExpectationsTimeout }),
	timing("stallLimit", "How long a controller may leave due work undone", func(s *Settings) *Timing { return &s.StallLimit }),
	timing("settle", "How long a run may go on after its duration with no progress", func(s *Settings) *Timing { return &s.Settle }),
}

// Override is a valid value for one setting.
type Override struct {
	setting *Setting
	value   string
	timing  Timing
}

// Key is the setting's name.
func (o Override) Key() string { return o.setting.Key }

// Value is the value in its canonical spelling.
func (o Override) Value() string { return o.value }

// String is KEY=VALUE.
func (o Override) String() string { return o.Key() + "=" + o.value }

func (o Override) apply(s *Settings) { o.setting.set(s, o) }

// ParseOverride reads a value for a setting, in any letter case.
func ParseOverride(key, value string) (Override, error) {
	s, err := FindSetting(key)
	if err != nil {
		return Override{}, err
	}
	return s.parse(value)
}

// FindSetting finds a setting by its key, in any letter case.
func FindSetting(key string) (*Setting, error) {
	for _, s := range settingTable {
		if strings.EqualFold(s.Key, strings.TrimSpace(key)) {
			return s, nil
		}
	}
	return nil, phrase.Unknown("setting", key, lists.Map(settingTable, func(s *Setting) string { return s.Key }))
}

func (d *Setting) parse(text string) (Override, error) {
	if len(d.Values) > 0 {
		if on, err := codec.ParseBool(text); err == nil && slices.Contains(d.Values, "true") {
			text = strconv.FormatBool(on)
		}
		value, err := phrase.ParseKeyword(d.Key+" value", text, d.Values)
		return Override{setting: d, value: value}, err
	}
	t, err := parseTiming(text)
	if err != nil {
		return Override{}, fmt.Errorf("%s: %w", d.Key, err)
	}
	if d.periodic && t.Max == 0 {
		return Override{}, fmt.Errorf("%s is a period, so it must be above 0s; to switch it off, use never", d.Key)
	}
	return Override{setting: d, value: t.String(), timing: t}, nil
}
