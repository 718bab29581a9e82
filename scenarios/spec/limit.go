package spec

import "time"

// Input past these limits is refused.
const (
	maxScenarioBytes = 64 << 20
	maxManifestBytes = 1 << 30
	maxNesting       = 100
	maxAliasNodes    = 1_000_000 // YAML nodes that aliases stand for
	maxListItems     = 6_000_000 // more than a scenario at the limits below has
	maxClusterNodes  = 10_000
	maxClusterPods   = 300_000
	maxSteps         = 100_000
	maxDuration      = 30 * day
	maxRuns          = 1_000_000_000
	maxNameLength    = 253
	maxMilliCPU      = 1e12
	maxMemory        = 8e15
)

const day = 24 * time.Hour

const tooManyNodes = "%d cluster nodes are above the limit of %d"
