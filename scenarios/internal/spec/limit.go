package spec

// A scenario past these limits is refused.
const (
	MaxClusterNodes = 10_000
	MaxClusterPods  = 300_000
)
