package invariant

import (
	"fmt"
	"strings"

	"example.com/simrun/model/internal/apiserver/api"
)

// cachesConverge is caches-converge.
type cachesConverge struct{}

func (cachesConverge) Attach(run *Run) {
	run.Await(func(yield func(Finding) bool) {
		for _, cache := range run.Caches() {
			for _, key := range cache.Topic().Keys() {
				if cached, stored := cache.Get(key), run.Store.Get(key); cached != stored && !yield(staleEntry(cache.Feed(), key, cached, stored)) {
					return
				}
			}
		}
	})
}

func staleEntry(feed string, key *api.Key, cached, stored api.Object) Finding {
	how := "holds an old version of"
	if cached == nil {
		how = "lacks"
	} else if stored == nil {
		how = "still holds the deleted"
	}
	return Finding{
		Actor: feed[:strings.LastIndexByte(feed, '/')], Object: key.Path, Related: []string{feed},
		Class:    "a cache " + how + " object",
		Message:  fmt.Sprintf("at the end, the cache %s %s %s", feed, how, key.Path),
		Believed: describe(key, cached), Truth: describe(key, stored),
	}
}

func describe(key *api.Key, object api.Object) string {
	if object == nil {
		return key.Path + " does not exist"
	}
	return fmt.Sprintf("%s at version %d: %s", key.Path, object.Metadata().Version, api.Describe(object))
}
