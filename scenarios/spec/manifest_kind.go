package spec

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/internal/suggest"
)

// manifestType is an object's apiVersion and kind, as written.
type manifestType struct{ apiVersion, kind string }

func (t manifestType) isList() bool { return strings.HasSuffix(t.kind, "List") }

// itemType is the type of a List's items that state none.
func (t manifestType) itemType() manifestType {
	if t.kind == "List" {
		return manifestType{}
	}
	return manifestType{t.apiVersion, strings.TrimSuffix(t.kind, "List")}
}

var (
	manifestKindSpelling = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,62}$`)
	apiVersionSpelling   = regexp.MustCompile(`^([A-Za-z0-9.-]{1,253}/)?[A-Za-z0-9.-]{1,63}$`)
)

// classify finds whether the object's kind is modelled, and if so corrects the letter
// case of its type.
func (c *kubeDocument) classify(kinds map[string][]string) {
	c.checkSpelling("apiVersion", c.apiVersion, apiVersionSpelling)
	c.checkSpelling("kind", c.kind, manifestKindSpelling)
	version := strings.ToLower(c.apiVersion)
	if group, _, _ := strings.Cut(version, "/"); len(c.flaws) > 0 || strings.Contains(group, ".") {
		return // a custom resource may reuse any kind's name
	}
	name := c.kind
	if kinds[name] == nil {
		name, _ = suggest.Slip(c.kind, slices.Sorted(maps.Keys(kinds)))
	}
	switch versions := kinds[name]; {
	case versions == nil:
	case !strings.EqualFold(name, c.kind):
		c.flaw("kind", "unknown kind %s; did you mean %s?", quote(c.kind), quote(name))
	case !slices.Contains(versions, version):
		c.flaw("apiVersion", "cannot read a %s of %s; use %s", name, quote(c.apiVersion), strings.Join(versions, ", "))
	default:
		c.manifestType, c.modelled = manifestType{version, name}, true
	}
}

// groupKind is the kind in lower case, followed by ".GROUP" unless it is in the core group.
func (t manifestType) groupKind() string {
	if group, _, grouped := strings.Cut(t.apiVersion, "/"); grouped {
		return strings.ToLower(t.kind + "." + group)
	}
	return strings.ToLower(t.kind)
}

func (c *kubeDocument) checkSpelling(field, value string, spelling *regexp.Regexp) {
	if value == "" {
		c.flaw(field, "this object has no %s", field)
	} else if !spelling.MatchString(value) {
		c.flaw(field, "%s", unlessTemplate(value, quoteWord(value)+" is not a valid "+field))
	}
}
