package example

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const accountLabel = "example.com/account"

// Keeper is a controller in plain client-go, which gives each ServiceAccount a Secret.
type Keeper struct {
	// Mistake may be DuplicateChildren.
	Mistake Mistake
	// Before, unless nil, begins each sync, and may fail it.
	Before func(context.Context, kubernetes.Interface) error
}

// keeping is one run of a Keeper.
type keeping struct {
	Keeper
	client   kubernetes.Interface
	accounts listers.ServiceAccountLister
	secrets  listers.SecretLister
	queue    workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

// Start runs the controller until ctx ends.
func (k Keeper) Start(ctx context.Context, config *rest.Config) error {
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	factory := informers.NewSharedInformerFactory(clientset, 30*time.Second)
	accounts := factory.Core().V1().ServiceAccounts()
	c := &keeping{
		Keeper: k, client: clientset, accounts: accounts.Lister(), secrets: factory.Core().V1().Secrets().Lister(),
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[cache.ObjectName]()),
	}
	context.AfterFunc(ctx, c.queue.ShutDown)
	enqueue := func(object any) { c.queue.Add(cache.MetaObjectToName(object.(metav1.Object))) }
	_, err = accounts.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, object any) { enqueue(object) }})
	if err != nil {
		return err
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	wait.UntilWithContext(ctx, c.work, time.Second)
	return nil
}

func (c *keeping) work(ctx context.Context) {
	for name, over := c.queue.Get(); !over; name, over = c.queue.Get() {
		err := c.sync(ctx, name)
		if err != nil {
			utilruntime.HandleErrorWithContext(ctx, err, "cannot sync", "account", name)
			c.queue.AddRateLimited(name)
		} else {
			c.queue.Forget(name)
		}
		c.queue.Done(name)
	}
}

func (c *keeping) sync(ctx context.Context, name cache.ObjectName) error {
	if c.Before != nil {
		if err := c.Before(ctx, c.client); err != nil {
			return err
		}
	}
	account, err := c.accounts.ServiceAccounts(name.Namespace).Get(name.Name)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	mark := labels.Set{accountLabel: string(account.UID)}
	secrets, err := c.secrets.Secrets(name.Namespace).List(mark.AsSelector())
	if err != nil || len(secrets) > 0 {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Name: name.Name + "-" + string(account.UID), Labels: mark,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(account, corev1.SchemeGroupVersion.WithKind("ServiceAccount"))},
	}}
	if c.Mistake == DuplicateChildren {
		secret.Name, secret.GenerateName = "", name.Name+"-"
	}
	_, err = c.client.CoreV1().Secrets(name.Namespace).Create(ctx, secret, metav1.CreateOptions{})
	return client.IgnoreAlreadyExists(err)
}
