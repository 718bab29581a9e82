package format

// Input past these limits is refused. The packages that read files have more.
const (
	maxScenarioBytes = 64 << 20
	maxListItems     = 6_000_000 // more than a scenario at the other limits has
	maxSteps         = 100_000
	maxRuns          = 1_000_000_000
)

const tooManyNodes = "%d cluster nodes are above the limit of %d"
