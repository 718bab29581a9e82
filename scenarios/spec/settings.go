package spec

import (
	"math"
	"time"
)

// Never is the duration of something that does not happen.
const Never time.Duration = math.MaxInt64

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

	Handoff, Network, FileRead, RuntimeCall                         Timing
	PodStart, PodReady, PodStop                                     Timing
	FileCheck, HTTPCheck, Housekeeping                              Timing
	KubeletResync, ControllerResync, PodResync, ExpectationsTimeout Timing
	StallLimit, Settle                                              Timing
}

// The types of the behaviour settings.
type (
	SyncLoop               string
	SourcesReady           string
	EmptySource            string
	FirstBatch             string
	Queue                  string
	Tombstone              string
	InformerResync         string
	CacheSync              string
	ExpectationsStore      string
	DeleteTracking         string
	VictimOrder            string
	DeploymentExpectations string
	BalancerCleanup        string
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
)
