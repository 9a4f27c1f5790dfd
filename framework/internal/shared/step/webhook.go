package step

import (
	"cmp"
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// throughWebhooks makes a write that an admission webhook may have to pass. A webhook's pod is Ready before kube-proxy
// routes its Service there, so the write is tried again for as long as the API server cannot call the webhook.
func (e *Env) throughWebhooks(ctx context.Context, write func() error) error {
	var refused error
	err := e.await(ctx, func() Finding {
		if refused = write(); apierrors.IsInternalError(refused) && strings.Contains(refused.Error(), "failed calling webhook") {
			return unknown(refused)
		}
		return Finding{Status: Pass}
	})
	return cmp.Or(err, rejection(refused))
}
