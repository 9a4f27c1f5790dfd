package lab

import (
	"time"

	"helm.sh/helm/v4/pkg/kube"
)

// hookLimitClient gives the hooks that follow the release's objects a limit of their own. Helm has one for all hooks, but a
// step that expects a hang must still wait for those that come first, such as the one that makes certificates.
type hookLimitClient struct {
	*kube.Client
	limit   time.Duration
	applied bool
}

func (c *hookLimitClient) GetWaiterWithOptions(strategy kube.WaitStrategy, options ...kube.WaitOption) (kube.Waiter, error) {
	waiter, err := c.Client.GetWaiterWithOptions(strategy, options...)
	return hookLimitWaiter{waiter, c}, err
}

type hookLimitWaiter struct {
	kube.Waiter
	client *hookLimitClient
}

// Wait is called once the release's objects have been applied.
func (w hookLimitWaiter) Wait(resources kube.ResourceList, timeout time.Duration) error {
	w.client.applied = true
	return w.Waiter.Wait(resources, timeout)
}

// WatchUntilReady waits for a hook.
func (w hookLimitWaiter) WatchUntilReady(resources kube.ResourceList, timeout time.Duration) error {
	if w.client.applied {
		timeout = w.client.limit
	}
	return w.Waiter.WatchUntilReady(resources, timeout)
}
