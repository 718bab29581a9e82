package ctrlruntime

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/simrun/scenarios/spec"
)

// A webhook runs inside the write that it judges, on the kernel's goroutine, so it cannot
// wait at a gate. This file gives its client the true state instead, at once.

// serving is the call of a webhook that is under way.
type serving struct {
	// caller is nil between calls.
	caller atomic.Pointer[goroutineID]
	// rehearsing is set if the call is a rehearsal of Setup.
	rehearsing bool
	// reading keeps apart the goroutines that one call starts.
	reading sync.Mutex
}

type webhookKey struct{}

// inWebhook reports whether a call comes from a webhook. Any goroutine may ask.
func (s *serving) inWebhook(ctx context.Context) bool {
	caller := s.caller.Load()
	return caller != nil && (ctx.Value(webhookKey{}) != nil || *caller == goroutine())
}

// atOnce runs the user's code on the kernel's goroutine, as it does a webhook.
func (w *World) atOnce(fn func() error) error {
	outer := w.caller.Swap(new(goroutine()))
	defer w.caller.Store(outer)
	return w.safely(fn)
}

// webhookTransport answers webhooks at once, and leaves the rest to gated.
type webhookTransport struct {
	*World
	gated http.RoundTripper
}

func (t webhookTransport) RoundTrip(in *http.Request) (*http.Response, error) {
	if !t.inWebhook(in.Context()) {
		return t.gated.RoundTrip(in)
	}
	if !t.rehearsing { // whose dry runs call webhooks in their turn
		t.reading.Lock()
		defer t.reading.Unlock()
	}
	return direct{catalog: t.Catalog, server: t.Server, pretends: t.rehearsing}.RoundTrip(in)
}

type fieldIndex struct {
	kind  spec.Kind
	field string
}

// IndexField keeps the index for webhooks too.
func (v *view) IndexField(ctx context.Context, object client.Object, field string, extract client.IndexerFunc) error {
	v.life.indexes.Store(fieldIndex{v.kindOf(object), field}, extract)
	return v.Cache.IndexField(ctx, object, field, extract)
}

// truthView is the cache as a webhook sees it.
type truthView struct{ *view }

func (v truthView) reader() (client.Reader, error) {
	return v.life.clientOn(webhookTransport{World: v.life.World}, v.scheme)
}

func (v truthView) Get(ctx context.Context, key client.ObjectKey, out client.Object, options ...client.GetOption) error {
	reader, err := v.reader()
	if err != nil {
		return err
	}
	return reader.Get(ctx, key, out, options...)
}

func (v truthView) List(ctx context.Context, out client.ObjectList, options ...client.ListOption) error {
	all := (&client.ListOptions{}).ApplyOptions(options)
	reader, err := v.reader()
	if err == nil {
		err = reader.List(ctx, out, &client.ListOptions{Namespace: all.Namespace, LabelSelector: all.LabelSelector})
	}
	if err != nil || all.FieldSelector == nil {
		return err
	}
	return v.filter(out, all.FieldSelector)
}

func (v truthView) filter(list client.ObjectList, selector fields.Selector) error {
	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	for _, term := range selector.Requirements() {
		extract, found := v.life.indexes.Load(fieldIndex{v.kindOf(list), term.Field})
		if !found {
			return fmt.Errorf("index with name field:%s does not exist", term.Field)
		}
		items = slices.DeleteFunc(items, func(item runtime.Object) bool {
			return !slices.Contains(extract.(client.IndexerFunc)(item.(client.Object)), term.Value)
		})
	}
	return meta.SetList(list, items)
}
