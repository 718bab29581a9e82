package ctrlruntime

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"example.com/simrun/model/internal/apiserver/rest"
	"example.com/simrun/scenarios/spec"
)

// view is the real cache behind gates.
type view struct {
	cache.Cache
	life   *life
	scheme *runtime.Scheme
	// name is empty for the manager's own view.
	name string
}

// kindOf is empty for a type that the cache is about to refuse.
func (v *view) kindOf(object runtime.Object) spec.Kind {
	gvk, _ := apiutil.GVKForObject(object, v.scheme)
	if meta.IsListType(object) {
		gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	}
	return rest.KindOf(gvk.GroupKind())
}

func (v *view) Get(ctx context.Context, key client.ObjectKey, out client.Object, options ...client.GetOption) error {
	if v.life.inWebhook(ctx) {
		return truthView{v}.Get(ctx, key, out, options...)
	}
	ref := v.life.Catalog.Scope(spec.Ref{Kind: v.kindOf(out), Namespace: key.Namespace, Name: key.Name})
	read := v.life.newRead(ctx, ref)
	err := v.life.yield(read.reconcile, read.detail)
	if err != nil {
		return err
	}
	err = v.Cache.Get(ctx, key, out, options...)
	if client.IgnoreNotFound(err) == nil && key.Name != "" {
		read.done()
	}
	return err
}

// List sorts the items, which the real cache gives in map order.
func (v *view) List(ctx context.Context, out client.ObjectList, options ...client.ListOption) error {
	if v.life.inWebhook(ctx) {
		return truthView{v}.List(ctx, out, options...)
	}
	all := (&client.ListOptions{}).ApplyOptions(options)
	limit := int(all.Limit)
	all.Limit = 0
	read := v.life.newRead(ctx, spec.Ref{Kind: v.kindOf(out), Namespace: all.Namespace})
	read.labels = all.LabelSelector
	read.detail += fmt.Sprint(" ", all.LabelSelector, " ", all.FieldSelector)
	err := v.life.yield(read.reconcile, read.detail)
	if err != nil {
		return err
	}
	err = v.Cache.List(ctx, out, all)
	if err != nil {
		return err
	}
	items, err := meta.ExtractList(out)
	if err != nil {
		return err
	}
	slices.SortFunc(items, func(a, b runtime.Object) int {
		x, y := a.(client.Object), b.(client.Object)
		return cmp.Or(cmp.Compare(x.GetNamespace(), y.GetNamespace()), cmp.Compare(x.GetName(), y.GetName()))
	})
	if limit > 0 && limit < len(items) {
		items = items[:limit]
	}
	for _, item := range items {
		key := client.ObjectKeyFromObject(item.(client.Object))
		read.items = append(read.items, spec.Ref{Kind: read.ref.Kind, Namespace: key.Namespace, Name: key.Name})
	}
	read.done()
	return meta.SetList(out, items)
}

type getOptions = []cache.InformerGetOption

func (v *view) GetInformer(ctx context.Context, object client.Object, options ...cache.InformerGetOption) (cache.Informer, error) {
	return v.informer(v.kindOf(object), options, func(o getOptions) (cache.Informer, error) { return v.Cache.GetInformer(ctx, object, o...) })
}

func (v *view) GetInformerForKind(ctx context.Context, gvk schema.GroupVersionKind, options ...cache.InformerGetOption) (cache.Informer, error) {
	return v.informer(rest.KindOf(gvk.GroupKind()), options, func(o getOptions) (cache.Informer, error) { return v.Cache.GetInformerForKind(ctx, gvk, o...) })
}

func (v *view) informer(kind spec.Kind, options getOptions, get func(getOptions) (cache.Informer, error)) (cache.Informer, error) {
	name := v.name + " " + string(kind)
	err := v.life.yield(nil, name)
	if err != nil {
		return nil, err
	}
	// A cache of several namespaces would start and await their informers in map order.
	_, err = get(append(slices.Clip(options), cache.BlockUntilSynced(false)))
	if err != nil {
		return nil, err
	}
	inner, err := get(options)
	if err != nil {
		return nil, err
	}
	served, _ := v.life.Catalog.Kind(kind)
	return &informer{Informer: inner, life: v.life, name: name, resource: served.Resource}, nil
}

// WaitForCacheSync lets a dead process's manager finish starting, so that it can stop.
func (v *view) WaitForCacheSync(ctx context.Context) bool {
	synced := v.life.yield(nil, v.name+" sync") == nil && v.Cache.WaitForCacheSync(ctx)
	return synced || (v.name == "" && !v.life.guest.Alive())
}
