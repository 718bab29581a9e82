package kubeyaml

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/simrun/internal/suggest"
	"example.com/simrun/scenarios/internal/phrase"
)

// Type is an object's apiVersion and kind, as written.
type Type struct{ APIVersion, Kind string }

func (t Type) isList() bool { return strings.HasSuffix(t.Kind, "List") }

// itemType is the type of a List's items that state none.
func (t Type) itemType() Type {
	if t.Kind == "List" {
		return Type{}
	}
	return Type{t.APIVersion, strings.TrimSuffix(t.Kind, "List")}
}

var (
	manifestKindSpelling = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,62}$`)
	apiVersionSpelling   = regexp.MustCompile(`^([A-Za-z0-9.-]{1,253}/)?[A-Za-z0-9.-]{1,63}$`)
)

// classify finds whether the object's kind is modelled, and if so corrects the letter
// case of its type.
func (c *Object) classify(kinds map[string][]string) {
	c.checkSpelling("apiVersion", c.APIVersion, apiVersionSpelling)
	c.checkSpelling("kind", c.Kind, manifestKindSpelling)
	version := strings.ToLower(c.APIVersion)
	if group, _, _ := strings.Cut(version, "/"); len(c.flaws) > 0 || strings.Contains(group, ".") {
		return // a custom resource may reuse any kind's name
	}
	name := c.Kind
	if kinds[name] == nil {
		name, _ = suggest.Slip(c.Kind, slices.Sorted(maps.Keys(kinds)))
	}
	switch versions := kinds[name]; {
	case versions == nil:
	case !strings.EqualFold(name, c.Kind):
		c.Flaw("kind", "unknown kind %s; did you mean %s?", phrase.Quote(c.Kind), phrase.Quote(name))
	case !slices.Contains(versions, version):
		c.Flaw("apiVersion", "cannot read a %s of %s; use %s", name, phrase.Quote(c.APIVersion), strings.Join(versions, ", "))
	default:
		c.Type, c.Modelled = Type{version, name}, true
	}
}

// GroupKind is the kind in lower case, followed by ".GROUP" unless it is in the core group.
func (t Type) GroupKind() string {
	if group, _, grouped := strings.Cut(t.APIVersion, "/"); grouped {
		return strings.ToLower(t.Kind + "." + group)
	}
	return strings.ToLower(t.Kind)
}

func (c *Object) checkSpelling(field, value string, spelling *regexp.Regexp) {
	if value == "" {
		c.Flaw(field, "this object has no %s", field)
	} else if !spelling.MatchString(value) {
		c.Flaw(field, "%s", UnlessTemplate(value, quoteWord(value)+" is not a valid "+field))
	}
}
