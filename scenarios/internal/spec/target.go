package spec

import "strings"

// Pattern matches names such as kubelet/node-1/api. A "*" stands for any run of
// characters within one part of a name.
type Pattern string

// Match reports whether the pattern matches the whole name.
func (p Pattern) Match(name string) bool {
	head, rest, wild := strings.Cut(string(p), "*")
	if !wild {
		return head == name
	}
	name, ok := strings.CutPrefix(name, head)
	if !ok {
		return false
	}
	for {
		// Taking the first place that a middle piece fits keeps matching linear.
		piece, after, more := strings.Cut(rest, "*")
		if !more {
			skipped, ok := strings.CutSuffix(name, piece)
			return ok && !strings.Contains(skipped, "/")
		}
		skipped, tail, found := strings.Cut(name, piece)
		if !found || strings.Contains(skipped, "/") {
			return false
		}
		name, rest = tail, after
	}
}
