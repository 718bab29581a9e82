package controlplane

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// informerCache shows the checkers what a real informer's store holds. It implements [api.Cache].
type informerCache struct {
	life    *life
	feed    *api.Feed
	request *rest.Request
	store   cache.Store
}

// cacheOf finds the informer that has made a request.
func (s *informerSet) cacheOf(feed *api.Feed, r *rest.Request) api.Cache {
	kind, _ := s.life.Catalog.Kind(r.Ref.Kind)
	informer, err := s.all.ForResource(resourceOf(kind))
	if err != nil {
		panic(err)
	}
	return &informerCache{life: s.life, feed: feed, request: r, store: informer.Informer().GetStore()}
}

func (c *informerCache) Feed() string      { return c.feed.Name }
func (c *informerCache) Topic() *api.Topic { return c.life.Store.Topic(c.request.Ref.Kind) }

// Get gives the stored object if the informer has that version, or rightly has none.
func (c *informerCache) Get(key *api.Key) api.Object {
	stored := c.life.Store.Get(key)
	item, cached, _ := c.store.GetByKey(cacheKey(key.Ref))
	if !cached {
		if c.life.Server.Selects(c.request, stored) {
			return nil
		}
		return stored
	}
	version := versionOf(item.(metav1.Object))
	for _, candidate := range [...]api.Object{stored, c.life.Cached(key)} {
		if candidate != nil && candidate.Metadata().Version == version {
			return candidate
		}
	}
	return &api.Other{Meta: api.Meta{Key: key, Version: version}}
}

// cacheKey is how upstream's stores and queues name an object.
func cacheKey(ref spec.Ref) string { return cache.NewObjectName(ref.Namespace, ref.Name).String() }

func refOf(kind spec.Kind, key string) spec.Ref {
	name, _ := cache.ParseObjectName(key)
	return spec.Ref{Kind: kind, Namespace: name.Namespace, Name: name.Name}
}

func versionOf(object metav1.Object) api.Version {
	version, _ := strconv.ParseInt(object.GetResourceVersion(), 10, 64)
	return api.Version(version)
}

// versions has every version that the objects of some kinds have had.
type versions map[api.Version]api.Object

func keepVersions(store *api.Store, kinds ...spec.Kind) versions {
	kept := versions{}
	store.Observe(func(_ api.Author, change *api.Change) {
		if slices.Contains(kinds, change.Key.Kind) && change.New != nil {
			kept[change.New.Metadata().Version] = change.New
		}
	})
	return kept
}
