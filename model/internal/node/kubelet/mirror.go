package kubelet

import (
	"errors"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/node/source"
)

// Mirror makes the API object that stands for a static pod.
func Mirror(store *api.Store, static source.Pod) *api.Pod {
	return &api.Pod{
		Meta:     api.Meta{Key: source.MirrorKey(store, static.Pod), Labels: static.Labels},
		Template: static.Template, Node: static.Node, Mirrors: static.UID, MirrorSource: static.Source,
	}
}

// mirrorOf is the known mirror pod that matches p, or nil.
func (k *basic) mirrorOf(p *pod) *api.Pod {
	for _, m := range k.mirrors {
		if m.Mirrors == p.uid && !m.Deleting() {
			return m
		}
	}
	return nil
}

// syncMirror stands for tryReconcileMirrorPods. It reports whether the mirror
// needed work.
func (k *basic) syncMirror(p *pod) bool {
	if !p.static() || k.NodeFeed == nil || k.mirrorOf(p) != nil {
		return false
	}
	mirror := Mirror(k.Client.Store(), p.spec)
	create := func() { k.call(api.Create(mirror), nil) }
	if old := k.mirrors.Get(mirror.Key); old != nil {
		k.call(api.DeleteByForce(&old.Meta), func(error) { create() })
	} else {
		create()
	}
	return true
}

// noteMirror stores or, if it is gone, drops a mirror pod. It returns the static
// pod of that name, if there is one.
func (k *basic) noteMirror(mirror *api.Pod, gone bool) *pod {
	if gone {
		k.mirrors = k.mirrors.With(mirror.Key, nil)
	} else {
		k.mirrors = k.mirrors.With(mirror.Key, mirror)
	}
	p := k.mirrored(mirror)
	if p != nil && !gone && p.uid == mirror.Mirrors {
		p.heard(mirror)
		k.status.check(p)
	}
	return p
}

func (k *basic) mirrored(mirror *api.Pod) *pod {
	name := mirror.Key.Name[:len(mirror.Key.Name)-len(mirror.Node)-1]
	for _, p := range k.pods.all {
		if p.desired && p.static() && p.spec.Key.Name == name && p.spec.Key.Namespace == mirror.Key.Namespace {
			return p
		}
	}
	return nil
}

// deleteOrphanedMirrors deletes the mirror pods whose static pod is gone.
func (k *basic) deleteOrphanedMirrors() {
	if !k.gate.open {
		return
	}
	for _, mirror := range k.mirrors {
		if k.mirrored(mirror) != nil {
			continue
		}
		k.call(api.DeleteByForce(&mirror.Meta), func(err error) {
			if transient(err) {
				k.syncer.dueForCleanup()
			}
		})
	}
}

func (k *basic) call(r api.Request, done func(error)) {
	k.calls++
	k.Client.Call(k.thread, r, func(_ api.Object, err error) {
		k.calls--
		if done != nil {
			done(err)
		}
	})
}

// transient reports whether a request is worth repeating.
func transient(err error) bool {
	return errors.Is(err, api.ErrUnavailable) || errors.Is(err, api.ErrInjected)
}
