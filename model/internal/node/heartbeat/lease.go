package heartbeat

import (
	"errors"
	"time"

	"example.com/simrun/model/internal/apiserver/api"
	"example.com/simrun/model/internal/timing"
)

// syncLease stands for the lease controller's sync.
func (l *life) syncLease() {
	switch {
	case l.mayRest():
		l.rest()
	case l.leased:
		l.renew(1, func() { l.ensureLease(firstWait) })
	default:
		l.ensureLease(firstWait)
	}
}

func (l *life) awaitLease() { l.after(jittered, l.syncLease) }

// renew stands for retryUpdateLease.
func (l *life) renew(try int, failed func()) {
	store := l.Client.Store()
	key, now := store.LeaseKey(l.node.Name), l.now()
	r := api.Update(&api.Lease{Meta: api.Meta{Key: key}})
	r.Backend = api.BackendFunc(func(by api.Author, _ *api.Request) (api.Object, error) {
		stored := api.As[*api.Lease](store.Get(key))
		if !l.hasNode() {
			return nil, nil
		}
		if stored == nil { // all the renewals so far were steady ones
			return store.Create(by, &api.Lease{Meta: api.Meta{Key: key}, Renewed: now})
		}
		return store.Update(by, &api.Lease{Meta: stored.Meta, Renewed: now})
	})
	l.call(r, func(_ api.Object, err error) {
		l.renewing = err == nil
		switch {
		case err == nil:
			l.renewed = now
			l.awaitLease()
		case try < tries:
			l.renew(try+1, failed)
		default:
			failed()
		}
	})
}

// ensureLease stands for backoffEnsureLease, and the renewal that follows it.
func (l *life) ensureLease(waited time.Duration) {
	l.call(api.Get(l.Client.Store().LeaseKey(l.node.Name)), func(_ api.Object, err error) {
		if err == nil || errors.Is(err, api.ErrNotFound) {
			l.leased = true
			l.renew(1, l.awaitLease)
			return
		}
		wait := min(2*waited, longestWait)
		l.after(timing.Fixed(wait), func() { l.ensureLease(wait) })
	})
}
