package spec

import (
	"time"

	"example.com/simrun/scenarios/internal/codec"
)

// Never is the duration of something that does not happen.
const Never time.Duration = codec.Never

// Timing is a range of durations, drawn from at each use. Both ends are Never
// for "never".
type Timing struct{ Min, Max time.Duration }

// Settings selects, mechanism by mechanism, which upstream behaviour is modelled.
type Settings struct {
	SyncLoop               SyncLoop
	SourcesReady           SourcesReady
	EmptySource            EmptySource
	FirstBatch             FirstBatch
	GracefulDelete         bool
	Queue                  Queue
	Tombstone              Tombstone
	InformerResync         InformerResync
	CacheSync              CacheSync
	ExpectationsStore      ExpectationsStore
	DeleteTracking         DeleteTracking
	VictimOrder            VictimOrder
	DeploymentExpectations DeploymentExpectations
	BalancerCleanup        BalancerCleanup

	PodLifecycle           PodLifecycle
	RefuseStaticReferences bool
	AdmitFinishedOnce      bool
	InPlaceResize          bool
	BackOffRequeue         bool
	KeepStatusOnRestart    bool
	RefetchNode            bool
	ExecProbesStop         bool
	OnDemandRelist         bool
	SharedInformers        bool
	WatchList              WatchList
	DeadlineFloor          bool
	AwaitOwnWrites         bool
	RecreateWakeup         RecreateWakeup
	TerminatingReplicas    bool
	DeploymentConditions   bool
	LateAvailability       LateAvailability
	CollectorTimeout       bool
	CollectByVersion       bool
	StatefulMaxUnavailable bool
	RememberFinishedJobs   bool
	NodeLifecycle          bool
	AwaitOwnNode           bool
	EarlyMirrors           bool
	StatefulMinReady       bool
	EndpointSlices         bool
	LiveLeaseCheck         bool
	BindRetry              bool
	DaemonPodsByName       bool

	Handoff, Network, FileRead, RuntimeCall                         Timing
	PodStart, PodReady, PodStop                                     Timing
	FileCheck, HTTPCheck, Housekeeping                              Timing
	KubeletResync, ControllerResync, PodResync, ExpectationsTimeout Timing
	CrashBackOff, CrashBackOffMax, NodeMonitorGrace, ProxyLag       Timing
	StallLimit, Settle                                              Timing
}

type (
	// SyncLoop says what wakes the kubelet's sync loop.
	SyncLoop string
	// SourcesReady says when the kubelet may kill pods that it does not know.
	SourcesReady string
	// EmptySource says how far the news of a source with no pods travels.
	EmptySource string
	// FirstBatch says whether a source's first pods reach the loop in one message.
	FirstBatch string
	// Queue is the queue between a reflector and its cache.
	Queue string
	// Tombstone says what a handler learns of a delete that a relist uncovered.
	Tombstone string
	// InformerResync says whether a resync lists again or replays the cache.
	InformerResync string
	// CacheSync says whether workers wait for their caches to fill.
	CacheSync string
	// ExpectationsStore says how an expired expectation is dropped.
	ExpectationsStore string
	// DeleteTracking says how expected deletes are ticked off.
	DeleteTracking string
	// VictimOrder says how pods are ranked for a scale-down.
	VictimOrder string
	// DeploymentExpectations says when the Deployment controller records what it waits for.
	DeploymentExpectations string
	// BalancerCleanup says what makes sure that a load balancer is deleted.
	BalancerCleanup string
	// PodLifecycle says how much of a pod's life a kubelet manages and reports.
	PodLifecycle string
	// WatchList says whose first list is a stream from a consistent point.
	WatchList string
	// RecreateWakeup says which deletion of a pod wakes a Recreate Deployment.
	RecreateWakeup string
	// LateAvailability says which workloads can be late to count a pod as available.
	LateAvailability string
)

// The values of the behaviour settings, oldest first. docs/settings.md explains
// each.
const (
	LoopConfigTicker SyncLoop = "config-ticker"
	LoopIdleTimer    SyncLoop = "idle-timer"
	LoopHousekeeping SyncLoop = "housekeeping"

	ReadyUnchecked   SourcesReady = "unchecked"
	ReadyConfigSeen  SourcesReady = "config-seen"
	ReadyKubeletSeen SourcesReady = "kubelet-seen"
	ReadyPerSource   SourcesReady = "per-source"

	EmptySilent    EmptySource = "silent"
	EmptyMerged    EmptySource = "merged"
	EmptyAnnounced EmptySource = "announced"

	BatchSingle      FirstBatch = "single"
	BatchSplitAlways FirstBatch = "split-always"
	BatchSplit       FirstBatch = "split"

	QueueDeltaFIFO2015 Queue = "delta-fifo-2015"
	QueueDeltaFIFO     Queue = "delta-fifo"
	QueueRealFIFO      Queue = "real-fifo"
	QueueAtomicFIFO    Queue = "atomic-fifo"

	TombstoneKeyOnly   Tombstone = "key-only"
	TombstoneLastKnown Tombstone = "last-known"

	ResyncRelist InformerResync = "relist"
	ResyncReplay InformerResync = "replay"

	CacheSyncSkip CacheSync = "skip"
	CacheSyncWait CacheSync = "wait"

	StoreRacyTTL  ExpectationsStore = "racy-ttl"
	StoreExplicit ExpectationsStore = "explicit"

	TrackCount  DeleteTracking = "count"
	TrackByName DeleteTracking = "by-name"

	VictimsCoarse VictimOrder = "coarse"
	VictimsFull   VictimOrder = "full"

	ExpectAfterWrite  DeploymentExpectations = "after-write"
	ExpectBeforeWrite DeploymentExpectations = "before-write"
	ExpectNone        DeploymentExpectations = "none"

	CleanupOnEvent   BalancerCleanup = "on-event"
	CleanupFinalizer BalancerCleanup = "finalizer"

	LifecycleBasic PodLifecycle = "basic"
	LifecycleFull  PodLifecycle = "full"

	WatchListNone    WatchList = "none"
	WatchListManager WatchList = "manager"
	WatchListAll     WatchList = "all"

	WakeOnAny  RecreateWakeup = "any"
	WakeOnLast RecreateWakeup = "last"

	LateNone         LateAvailability = "none"
	LateAll          LateAvailability = "all"
	LateStatefulSets LateAvailability = "statefulsets"
)
