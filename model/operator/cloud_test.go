package operator

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"example.com/simrun/model/operator/internal/example"
	"example.com/simrun/scenarios/spec"
)

// fakeCloud implements example.Cloud.
type fakeCloud struct {
	made int
	// tokens has each bucket's, by its ID.
	tokens map[string]string
}

func (c *fakeCloud) CreateBucket(ctx context.Context, token string) (string, error) {
	var id string
	err := Call(ctx, spec.RequestCreate, "buckets", func() error {
		for id = range c.tokens {
			if token != "" && c.tokens[id] == token {
				return nil
			}
		}
		c.made++
		id = fmt.Sprint("bucket-", c.made)
		c.tokens[id] = token
		return nil
	})
	if err != nil {
		return "", err
	}
	return id, nil
}

func (c *fakeCloud) DeleteBucket(ctx context.Context, id string) error {
	return Call(ctx, spec.RequestDelete, "buckets", func() error {
		delete(c.tokens, id)
		return nil
	})
}

func buckets(mistake example.Mistake) Operator {
	var cloud *fakeCloud
	return Operator{
		Name: "buckets", Scheme: example.Scheme, CRDs: []string{siteCRD},
		BeforeRun: func() { cloud = &fakeCloud{tokens: map[string]string{}} },
		Setup: func(mgr manager.Manager) error {
			return (&example.BucketReconciler{Client: mgr.GetClient(), Cloud: cloud, Mistake: mistake}).SetupWithManager(mgr)
		},
		AtEnd: map[string]Check{"no-leak": func(ctx context.Context, truth client.Reader) error {
			var sites example.SiteList
			err := truth.List(ctx, &sites)
			if err == nil && len(cloud.tokens) != len(sites.Items) {
				err = fmt.Errorf("the cloud has %d buckets for %d sites", len(cloud.tokens), len(sites.Items))
			}
			return err
		}},
		Ignore: []string{"metadata.annotations"},
	}
}

func TestExploreFindsABucketLeakedByALostReply(t *testing.T) {
	file := write(t, head+blog+"steps: [{at: 10s, delete: site.example.com/blog}]")
	op := buckets(example.ForgottenBucket)
	op.Out, op.Faults, op.Budget = t.TempDir(), []Family{LostReplies}, time.Minute
	v := examine(t, file, []Operator{op}, (*rig).explore)
	tells(t, v.text, `broke user/no-leak`, `request to create buckets .* though it took effect`, `the cloud has \d buckets for \d sites`)

	op = buckets(example.Mended)
	op.Out, op.Faults, op.Budget = t.TempDir(), []Family{LostReplies}, time.Second
	if v := examine(t, file, []Operator{op}, (*rig).explore); v.failed {
		t.Error(v.text)
	}
}

func TestStateIsFreshForEachRunAndOutlivesARestart(t *testing.T) {
	const crash = blog + "steps: [{when: {event: api.created, actor: operator/buckets}, restart: operator/buckets}]"
	op := buckets(example.ForgottenBucket)
	for range 2 {
		tells(t, breaks(t, play(t, crash, op), "no-leak"), `after its create of buckets`, `the cloud has 2 buckets for 1 sites`)
	}
	breaks(t, play(t, blog, op))
}

func TestACallPassesOnTheFakesError(t *testing.T) {
	refuse := func() error { return errors.New("over quota") }
	op := keeper(example.Keeper{Before: func(ctx context.Context, _ kubernetes.Interface) error {
		return Call(ctx, spec.RequestCreate, "buckets", refuse)
	}})
	tells(t, breaks(t, play(t, twoAccounts, op), "goes-quiet"), `cannot sync: over quota`)
	tells(t, fmt.Sprint(Call(t.Context(), spec.RequestGet, "buckets", refuse)), `^over quota$`)
	tells(t, fmt.Sprint(Call(t.Context(), "make", "buckets", refuse)), `one of the verbs`)
}
