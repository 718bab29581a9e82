package rest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"example.com/simrun/scenarios/spec"
)

// Catalog is the kinds that a server serves. It is costly to make, never
// changes, and may be shared by any number of runs and goroutines.
type Catalog struct {
	byPath map[schema.GroupVersionResource]*resource
	// byKind has each kind's versions, the preferred one first.
	byKind    map[spec.Kind][]*resource
	discovery func() map[string][]byte // by URL path
	// protobuf lets a client have built-in kinds as protobuf.
	protobuf  bool
	versioned bool
}

// resource is one version of one kind.
type resource struct {
	gvk    schema.GroupVersionKind
	plural string
	traits
	// hasStatus says whether status is a subresource.
	hasStatus bool
	// unstable marks an alpha or beta version of a built-in kind. It can only be read,
	// and discovery leaves it out.
	unstable bool
	// upstream, unless nil, is the strategy in place of ownStrategy.
	upstream Strategy
	// goType is nil for a custom resource.
	goType reflect.Type
	// schema is nil for a built-in kind.
	schema *customSchema
	// storage is the version in which objects are kept. It is nil unless a CRD serves several.
	storage *resource
	// managers are made at the first server-side apply.
	managers func() (fieldManagers, error)
}

// NewCatalog serves the stable built-in kinds, the CRDs in the given files or
// folders, and every other kind in the schemes. With no CRD, such a kind is
// namespaced and has no schema.
func NewCatalog(crds []string, schemes ...*runtime.Scheme) (*Catalog, error) {
	c := newCatalog(serverVersion)
	stable, _ := builtIn()
	c.add(stable)
	defined, err := readCRDs(crds)
	if err != nil {
		return nil, err
	}
	c.add(defined)
	for _, scheme := range schemes {
		c.add(undefined(scheme))
	}
	return c, nil
}

func newCatalog(release version.Info) *Catalog {
	c := &Catalog{byPath: map[schema.GroupVersionResource]*resource{}, byKind: map[spec.Kind][]*resource{}}
	c.discovery = sync.OnceValue(func() map[string][]byte { return c.describe(release) })
	return c
}

// add serves those of the resources whose kinds are new.
func (c *Catalog) add(resources []*resource) {
	fresh := slices.DeleteFunc(slices.Clone(resources), func(r *resource) bool { return c.byKind[r.kind()] != nil })
	slices.SortStableFunc(fresh, newestFirst)
	for _, r := range fresh {
		c.byPath[r.gvk.GroupVersion().WithResource(r.plural)] = r
		c.byKind[r.kind()] = append(c.byKind[r.kind()], r)
		c.versioned = c.versioned || r.storage != nil
	}
}

// Versioned reports whether some CRD serves several versions.
func (c *Catalog) Versioned() bool { return c.versioned }

func newestFirst(a, b *resource) int {
	if a.gvk.Group != b.gvk.Group {
		return cmp.Compare(a.gvk.Group, b.gvk.Group) // at once, since comparing versions is slow
	}
	return cmp.Or(version.CompareKubeAwareVersionStrings(b.gvk.Version, a.gvk.Version), cmp.Compare(a.gvk.Kind, b.gvk.Kind))
}

// resources lists everything that discovery shows, by group, version and kind.
func (c *Catalog) resources() []*resource {
	return slices.DeleteFunc(slices.SortedFunc(maps.Values(c.byPath), newestFirst), func(r *resource) bool { return r.unstable })
}

// version is a kind in the given API version or, failing that, the preferred
// one. It is nil for an unknown kind.
func (c *Catalog) version(kind spec.Kind, apiVersion string) *resource {
	versions := c.byKind[kind.Canonical()]
	if len(versions) == 0 {
		return nil
	}
	return versions[max(0, slices.IndexFunc(versions, func(r *resource) bool { return r.apiVersion() == apiVersion }))]
}

// Kind describes a kind that is served.
type Kind struct {
	Kind spec.Kind
	// GVK is the preferred version.
	GVK        schema.GroupVersionKind
	Resource   spec.Resource
	Namespaced bool
	// Custom is set for a kind that is not built in.
	Custom bool
	// Inert is set for a built-in kind, such as CronJob, that a real cluster's
	// controllers act on and the model's do not.
	Inert bool
}

func (r *resource) public() Kind {
	return Kind{
		Kind: r.kind(), GVK: r.gvk, Resource: spec.Resource(r.plural),
		Namespaced: !r.clusterWide, Custom: r.goType == nil, Inert: r.inert,
	}
}

// Kind describes a kind, and reports whether it is served.
func (c *Catalog) Kind(kind spec.Kind) (Kind, bool) {
	if r := c.version(kind, ""); r != nil {
		return r.public(), true
	}
	return Kind{}, false
}

// Kinds lists the kinds that are served, in order of name.
func (c *Catalog) Kinds() []Kind {
	var kinds []Kind
	for _, kind := range slices.Sorted(maps.Keys(c.byKind)) {
		kinds = append(kinds, c.byKind[kind][0].public())
	}
	return kinds
}

// Scope gives a reference the namespace that its kind calls for: none for a
// cluster-wide kind, and by default "default" for any other.
func (c *Catalog) Scope(ref spec.Ref) spec.Ref {
	ref.Kind = ref.Kind.Canonical()
	if r := c.version(ref.Kind, ""); r != nil && r.clusterWide {
		ref.Namespace = ""
	} else {
		ref.Namespace = cmp.Or(ref.Namespace, spec.DefaultNamespace)
	}
	return ref
}

// KindOf is how the store and scenarios spell a kind.
func KindOf(gk schema.GroupKind) spec.Kind {
	if described, ok := modelled[gk]; ok {
		return described.model.storedAs()
	}
	if gk.Group == "" {
		return spec.Kind(strings.ToLower(gk.Kind))
	}
	return spec.Kind(strings.ToLower(gk.Kind) + "." + gk.Group)
}

func (r *resource) kind() spec.Kind    { return KindOf(r.gvk.GroupKind()) }
func (r *resource) apiVersion() string { return r.gvk.GroupVersion().String() }

func (r *resource) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.gvk.Group, Resource: r.plural}
}

// listable guesses a resource for each kind in a scheme that has metadata and a
// list type, and that except lacks.
func listable(scheme, except *runtime.Scheme) []*resource {
	var resources []*resource
	for gvk, goType := range scheme.AllKnownTypes() { //maporder:ok sorted below
		if except.Recognizes(gvk) {
			continue
		}
		_, hasMeta := reflect.New(goType).Interface().(metav1.Object)
		if !hasMeta || gvk.Version == runtime.APIVersionInternal || !scheme.Recognizes(gvk.GroupVersion().WithKind(gvk.Kind+"List")) {
			continue
		}
		plural, _ := meta.UnsafeGuessKindToResource(gvk)
		_, hasStatus := goType.FieldByName("Status")
		resources = append(resources, &resource{gvk: gvk, plural: plural.Resource, hasStatus: hasStatus, goType: goType})
	}
	slices.SortFunc(resources, newestFirst)
	return resources
}
