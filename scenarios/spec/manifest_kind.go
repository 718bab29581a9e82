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

// The API versions of workloads whose defaults differ from today's.
const (
	extensionsV1beta1 = "extensions/v1beta1"
	appsV1beta1       = "apps/v1beta1"
)

// modelledTypes gives each modelled kind and its API versions, today's first.
var modelledTypes = map[string]struct {
	kind     Kind
	versions []string
}{
	"Node":                  {KindNode, []string{"v1"}},
	"Pod":                   {KindPod, []string{"v1"}},
	"Service":               {KindService, []string{"v1"}},
	"ReplicationController": {KindReplicationController, []string{"v1"}},
	"ReplicaSet":            {KindReplicaSet, []string{"apps/v1", "apps/v1beta2", extensionsV1beta1}},
	"Deployment":            {KindDeployment, []string{"apps/v1", "apps/v1beta2", appsV1beta1, extensionsV1beta1}},
}

var (
	modelledTypeNames    = slices.Sorted(maps.Keys(modelledTypes))
	manifestKindSpelling = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]{0,62}$`)
	apiVersionSpelling   = regexp.MustCompile(`^([A-Za-z0-9.-]{1,253}/)?[A-Za-z0-9.-]{1,63}$`)
)

// classify finds the object's Kind, and corrects the letter case of a modelled type.
func (c *conversion) classify() (kind Kind, modelled bool) {
	c.checkSpelling("apiVersion", c.apiVersion, apiVersionSpelling)
	c.checkSpelling("kind", c.kind, manifestKindSpelling)
	if len(c.flaws) > 0 {
		return "", false
	}
	version := strings.ToLower(c.apiVersion)
	group, _, grouped := strings.Cut(version, "/")
	kind = Kind(strings.ToLower(c.kind))
	if grouped {
		kind += Kind("." + group)
	}
	if strings.Contains(group, ".") { // a custom resource may reuse any kind's name
		return kind, false
	}
	name := c.kind
	if _, exact := modelledTypes[name]; !exact {
		name, _ = suggest.Slip(c.kind, modelledTypeNames)
	}
	switch t, near := modelledTypes[name]; {
	case !near:
	case !strings.EqualFold(name, c.kind):
		c.flaw("kind", "unknown kind %s; did you mean %s?", quote(c.kind), quote(name))
	case !slices.Contains(t.versions, version):
		c.flaw("apiVersion", "cannot read a %s of %s; use %s", name, quote(c.apiVersion), strings.Join(t.versions, ", "))
	default:
		c.manifestType, c.label = manifestType{version, name}, name
		return t.kind, true
	}
	return kind, false
}

func (c *conversion) checkSpelling(field, value string, spelling *regexp.Regexp) {
	if value == "" {
		c.flaw(field, "this object has no %s", field)
	} else if !spelling.MatchString(value) {
		c.flaw(field, "%s", unlessTemplate(value, quoteWord(value)+" is not a valid "+field))
	}
}
