package kubeyaml

import (
	"fmt"
	"path/filepath"
)

// Pardonable reads a part of the object, such as "the taints of the", that the first release of the
// format did not look at, and reports whether it can be used. In a read that pardons, a faulty part
// is noted as skipped and is no problem, so that a scenario which that release opened still opens.
func (c *Object) Pardonable(part string, read func()) bool {
	f := c.file
	flaws, found, templated := len(c.flaws), len(f.found), f.templated
	read()
	var message string
	switch {
	case f.batch.FirstKinds == nil:
		return true
	case len(f.found) > found:
		message = f.found[found].Message
	case len(c.flaws) > flaws:
		message = c.flaws[flaws].message
	default:
		return true
	}
	c.flaws, f.found, f.templated = c.flaws[:flaws], f.found[:found], templated
	f.batch.Notes.pardon(fmt.Sprintf("%s %s at %s:%d (%s)", part, c.Kind, filepath.Base(c.Place.File.Name), c.Place.Line, message))
	return false
}

// visitPardoning visits the object, and does so again as a kind with no model if it
// is faulty and of a kind that the first release skipped.
func (c *Object) visitPardoning() {
	first := *c
	first.classify(c.file.batch.FirstKinds)
	if first.Modelled || !first.Sound() {
		c.visit()
		return
	}
	if !c.Pardonable("the", c.visit) {
		c.file.batch.Visit(&first)
	}
}
