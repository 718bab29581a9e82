package spec

import (
	"time"

	"example.com/simrun/scenarios/internal/codec"
	"example.com/simrun/scenarios/internal/spec"
)

// Era is a point in upstream's history: "before-ID", "after-ID", [Modern], or one of
// the [Releases].
//
// Its methods:
//
//	Release() Era
//	Settings() Settings
type Era = spec.Era

// Modern is Kubernetes 1.34.
const Modern Era = spec.Modern

// UpstreamChange is one row of history.
//
// Its fields:
//
//	ID   string
//	Date string
//	Sets []Override
type UpstreamChange = spec.UpstreamChange

// Setting describes one key of [Settings].
//
// Its fields and methods:
//
//	Key     string
//	Meaning string
//	Values  []string
//	In(s Settings) string
type Setting = spec.Setting

// Override is a valid value for one setting.
//
// Its methods:
//
//	Key() string
//	Value() string
//	String() string
type Override = spec.Override

// Never is the duration of something that does not happen.
const Never time.Duration = spec.Never

// Timing is a range of durations, drawn from at each use. Both ends are Never
// for "never".
//
// Its fields and methods:
//
//	Min time.Duration
//	Max time.Duration
//	String() string
type Timing = spec.Timing

// Settings selects, mechanism by mechanism, which upstream behaviour is modelled.
//
// Its fields:
//
//	SyncLoop               SyncLoop
//	SourcesReady           SourcesReady
//	EmptySource            EmptySource
//	FirstBatch             FirstBatch
//	GracefulDelete         bool
//	Queue                  Queue
//	Tombstone              Tombstone
//	InformerResync         InformerResync
//	CacheSync              CacheSync
//	ExpectationsStore      ExpectationsStore
//	DeleteTracking         DeleteTracking
//	VictimOrder            VictimOrder
//	DeploymentExpectations DeploymentExpectations
//	BalancerCleanup        BalancerCleanup
//	PodLifecycle           PodLifecycle
//	RefuseStaticReferences bool
//	AdmitFinishedOnce      bool
//	InPlaceResize          bool
//	BackOffRequeue         bool
//	KeepStatusOnRestart    bool
//	RefetchNode            bool
//	ExecProbesStop         bool
//	OnDemandRelist         bool
//	SharedInformers        bool
//	WatchList              WatchList
//	DeadlineFloor          bool
//	AwaitOwnWrites         bool
//	RecreateWakeup         RecreateWakeup
//	TerminatingReplicas    bool
//	DeploymentConditions   bool
//	LateAvailability       LateAvailability
//	CollectorTimeout       bool
//	CollectByVersion       bool
//	StatefulMaxUnavailable bool
//	RememberFinishedJobs   bool
//	NodeLifecycle          bool
//	AwaitOwnNode           bool
//	EarlyMirrors           bool
//	StatefulMinReady       bool
//	EndpointSlices         bool
//	LiveLeaseCheck         bool
//	BindRetry              bool
//	DaemonPodsByName       bool
//	Handoff                Timing
//	Network                Timing
//	FileRead               Timing
//	RuntimeCall            Timing
//	PodStart               Timing
//	PodReady               Timing
//	PodStop                Timing
//	FileCheck              Timing
//	HTTPCheck              Timing
//	Housekeeping           Timing
//	KubeletResync          Timing
//	ControllerResync       Timing
//	PodResync              Timing
//	ExpectationsTimeout    Timing
//	CrashBackOff           Timing
//	CrashBackOffMax        Timing
//	NodeMonitorGrace       Timing
//	ProxyLag               Timing
//	StallLimit             Timing
//	Settle                 Timing
type Settings = spec.Settings

// SyncLoop says what wakes the kubelet's sync loop.
type SyncLoop = spec.SyncLoop

// SourcesReady says when the kubelet may kill pods that it does not know.
type SourcesReady = spec.SourcesReady

// EmptySource says how far the news of a source with no pods travels.
type EmptySource = spec.EmptySource

// FirstBatch says whether a source's first pods reach the loop in one message.
type FirstBatch = spec.FirstBatch

// Queue is the queue between a reflector and its cache.
type Queue = spec.Queue

// Tombstone says what a handler learns of a delete that a relist uncovered.
type Tombstone = spec.Tombstone

// InformerResync says whether a resync lists again or replays the cache.
type InformerResync = spec.InformerResync

// CacheSync says whether workers wait for their caches to fill.
type CacheSync = spec.CacheSync

// ExpectationsStore says how an expired expectation is dropped.
type ExpectationsStore = spec.ExpectationsStore

// DeleteTracking says how expected deletes are ticked off.
type DeleteTracking = spec.DeleteTracking

// VictimOrder says how pods are ranked for a scale-down.
type VictimOrder = spec.VictimOrder

// DeploymentExpectations says when the Deployment controller records what it waits for.
type DeploymentExpectations = spec.DeploymentExpectations

// BalancerCleanup says what makes sure that a load balancer is deleted.
type BalancerCleanup = spec.BalancerCleanup

// PodLifecycle says how much of a pod's life a kubelet manages and reports.
type PodLifecycle = spec.PodLifecycle

// WatchList says whose first list is a stream from a consistent point.
type WatchList = spec.WatchList

// RecreateWakeup says which deletion of a pod wakes a Recreate Deployment.
type RecreateWakeup = spec.RecreateWakeup

// LateAvailability says which workloads can be late to count a pod as available.
type LateAvailability = spec.LateAvailability

// The values of the behaviour settings, oldest first. docs/settings.md explains
// each.
const (
	LoopConfigTicker SyncLoop = spec.LoopConfigTicker
	LoopIdleTimer    SyncLoop = spec.LoopIdleTimer
	LoopHousekeeping SyncLoop = spec.LoopHousekeeping

	ReadyUnchecked   SourcesReady = spec.ReadyUnchecked
	ReadyConfigSeen  SourcesReady = spec.ReadyConfigSeen
	ReadyKubeletSeen SourcesReady = spec.ReadyKubeletSeen
	ReadyPerSource   SourcesReady = spec.ReadyPerSource

	EmptySilent    EmptySource = spec.EmptySilent
	EmptyMerged    EmptySource = spec.EmptyMerged
	EmptyAnnounced EmptySource = spec.EmptyAnnounced

	BatchSingle      FirstBatch = spec.BatchSingle
	BatchSplitAlways FirstBatch = spec.BatchSplitAlways
	BatchSplit       FirstBatch = spec.BatchSplit

	QueueDeltaFIFO2015 Queue = spec.QueueDeltaFIFO2015
	QueueDeltaFIFO     Queue = spec.QueueDeltaFIFO
	QueueRealFIFO      Queue = spec.QueueRealFIFO
	QueueAtomicFIFO    Queue = spec.QueueAtomicFIFO

	TombstoneKeyOnly   Tombstone = spec.TombstoneKeyOnly
	TombstoneLastKnown Tombstone = spec.TombstoneLastKnown

	ResyncRelist InformerResync = spec.ResyncRelist
	ResyncReplay InformerResync = spec.ResyncReplay

	CacheSyncSkip CacheSync = spec.CacheSyncSkip
	CacheSyncWait CacheSync = spec.CacheSyncWait

	StoreRacyTTL  ExpectationsStore = spec.StoreRacyTTL
	StoreExplicit ExpectationsStore = spec.StoreExplicit

	TrackCount  DeleteTracking = spec.TrackCount
	TrackByName DeleteTracking = spec.TrackByName

	VictimsCoarse VictimOrder = spec.VictimsCoarse
	VictimsFull   VictimOrder = spec.VictimsFull

	ExpectAfterWrite  DeploymentExpectations = spec.ExpectAfterWrite
	ExpectBeforeWrite DeploymentExpectations = spec.ExpectBeforeWrite
	ExpectNone        DeploymentExpectations = spec.ExpectNone

	CleanupOnEvent   BalancerCleanup = spec.CleanupOnEvent
	CleanupFinalizer BalancerCleanup = spec.CleanupFinalizer

	LifecycleBasic PodLifecycle = spec.LifecycleBasic
	LifecycleFull  PodLifecycle = spec.LifecycleFull

	WatchListNone    WatchList = spec.WatchListNone
	WatchListManager WatchList = spec.WatchListManager
	WatchListAll     WatchList = spec.WatchListAll

	WakeOnAny  RecreateWakeup = spec.WakeOnAny
	WakeOnLast RecreateWakeup = spec.WakeOnLast

	LateNone         LateAvailability = spec.LateNone
	LateAll          LateAvailability = spec.LateAll
	LateStatefulSets LateAvailability = spec.LateStatefulSets
)

// History lists the upstream changes, oldest first.
func History() []UpstreamChange { return spec.History() }

// ReleaseHistory lists the upstream changes between the [Releases], oldest first. Each
// one's Date is the first release that has it.
func ReleaseHistory() []UpstreamChange { return spec.ReleaseHistory() }

// Eras lists the eras of [History], oldest first. The last is [Modern].
func Eras() []Era { return spec.Eras() }

// Releases lists the eras that are minor releases of Kubernetes, such as "1.34", oldest first.
func Releases() []Era { return spec.Releases() }

// ParseEra reads an era's name, in any letter case. It also reads v1.34 and 1.34.3 as
// "1.34", and "latest" as the last of the [Releases].
func ParseEra(text string) (Era, error) { return spec.ParseEra(text) }

// AllSettings describes every setting.
func AllSettings() []Setting { return spec.AllSettings() }

// ParseOverride reads a value for a setting, in any letter case.
func ParseOverride(key, value string) (Override, error) {
	return spec.ParseOverride(key, value)
}

// ParseDuration reads a duration such as "90s", "1m30s", "1m 30s" or "2d". It
// refuses a number with no unit, a negative duration, and one above 30 days.
func ParseDuration(text string) (time.Duration, error) { return codec.ParseDuration(text) }

// FormatDuration writes a duration as a file would give it: "1m", "1m30s", "250ms",
// or "never" for [Never].
func FormatDuration(d time.Duration) string { return codec.WriteDuration(d) }
