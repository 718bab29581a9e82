package rest

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
)

var (
	// serverVersion is the release that the conformance test compares with.
	serverVersion = version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.3"}

	resourceVerbs    = metav1.Verbs{"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}
	subresourceVerbs = metav1.Verbs{"get", "patch", "update"}
)

// subresourceKinds describes those that traits.subresources can list.
var subresourceKinds = map[Subresource]metav1.APIResource{
	Binding:  {Kind: "Binding", Verbs: metav1.Verbs{"create"}},
	Eviction: {Group: "policy", Version: "v1", Kind: "Eviction", Verbs: metav1.Verbs{"create"}},
	Resize:   {Kind: "Pod", Verbs: subresourceVerbs},
	Token:    {Group: "authentication.k8s.io", Version: "v1", Kind: "TokenRequest", Verbs: metav1.Verbs{"create"}},
}

func metaType(kind string) metav1.TypeMeta { return metav1.TypeMeta{Kind: kind, APIVersion: "v1"} }

// describe writes the documents of unaggregated discovery, by URL path.
func (c *Catalog) describe(release version.Info) map[string][]byte {
	var groups []metav1.APIGroup
	var lists []metav1.APIResourceList
	for _, r := range c.resources() {
		if len(lists) == 0 || lists[len(lists)-1].GroupVersion != r.apiVersion() {
			lists = append(lists, metav1.APIResourceList{TypeMeta: metaType("APIResourceList"), GroupVersion: r.apiVersion()})
			v := metav1.GroupVersionForDiscovery{GroupVersion: r.apiVersion(), Version: r.gvk.Version}
			if len(groups) == 0 || groups[len(groups)-1].Name != r.gvk.Group {
				groups = append(groups, metav1.APIGroup{Name: r.gvk.Group, PreferredVersion: v})
			}
			group := &groups[len(groups)-1]
			group.Versions = append(group.Versions, v)
		}
		list := &lists[len(lists)-1]
		list.APIResources = append(list.APIResources, r.describe()...)
	}
	groups = slices.DeleteFunc(groups, func(g metav1.APIGroup) bool { return g.Name == "" })

	documents := map[string][]byte{
		"version": encode(release),
		"api":     encode(metav1.APIVersions{TypeMeta: metav1.TypeMeta{Kind: "APIVersions"}, Versions: []string{"v1"}}),
		"apis":    encode(metav1.APIGroupList{TypeMeta: metaType("APIGroupList"), Groups: groups}),
	}
	for _, group := range groups {
		group.TypeMeta = metaType("APIGroup")
		documents["apis/"+group.Name] = encode(group)
	}
	for _, list := range lists {
		root := "api/"
		if strings.Contains(list.GroupVersion, "/") {
			root = "apis/"
		}
		documents[root+list.GroupVersion] = encode(list)
	}
	return documents
}

func (r *resource) describe() []metav1.APIResource {
	namespaced := !r.clusterWide
	all := []metav1.APIResource{{
		Name: r.plural, SingularName: strings.ToLower(r.gvk.Kind), Namespaced: namespaced, Kind: r.gvk.Kind, Verbs: resourceVerbs,
	}}
	if r.hasStatus {
		all = append(all, metav1.APIResource{Name: r.plural + "/status", Namespaced: namespaced, Kind: r.gvk.Kind, Verbs: subresourceVerbs})
	}
	if r.scale != nil {
		all = append(all, metav1.APIResource{
			Name: r.plural + "/scale", Namespaced: namespaced, Group: "autoscaling", Version: "v1", Kind: "Scale", Verbs: subresourceVerbs,
		})
	}
	for _, sub := range r.subresources {
		described := subresourceKinds[sub]
		described.Name, described.Namespaced = r.plural+"/"+string(sub), namespaced
		all = append(all, described)
	}
	return all
}
