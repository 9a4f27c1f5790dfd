package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strconv"
	"time"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/postrenderer"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/consul-repro/consul-repro/framework/internal/shared/access"
)

// helmTimeout bounds the waits for which a step sets no limit.
const helmTimeout = 3 * time.Minute

// helm sets Helm up without Configuration.Init's reading of the environment.
func (l *Lab) helm(postHooks time.Duration) *action.Configuration {
	config := action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	config.RESTClientGetter = l.connection
	client := kube.New(l.connection)
	client.Namespace = l.spec.Target.Namespace
	config.KubeClient = &hookLimitClient{Client: client, limit: postHooks}
	config.Releases = storage.Init(driver.NewSecrets(l.typed.CoreV1().Secrets(l.spec.Target.Namespace)))
	return config
}

// Helm wraps errors as text, so its words are all that there is to go by.
var (
	hookTimeout = regexp.MustCompile(`(?s)post-(install|upgrade).*(deadline exceeded|timed out)`)
	refusal     = regexp.MustCompile(`is invalid|is forbidden|execution error at|no matches for kind|cannot be imported into the current release`)
)

// Helm implements access.Mutator.
func (l *Lab) Helm(ctx context.Context, release access.Release) error {
	loaded, err := l.spec.Charts[release.Chart].Helm()
	if err != nil {
		return access.LabError{Err: err}
	}
	// Through JSON, numbers reach the templates as they do from a values file.
	var values map[string]any
	text, err := json.Marshal(release.Values)
	if err == nil {
		err = json.Unmarshal(text, &values)
	}
	if err != nil {
		return err
	}
	name := cmp.Or(release.Name, l.spec.Target.Release)
	if release.Name == "" {
		l.installed = append(l.installed, release)
	}

	var quicken postrenderer.PostRenderer
	if !l.spec.PlainChart {
		quicken = &l.speedUps
	}
	config, wait := l.helm(release.HookTimeout), []kube.WaitOption{kube.WithWaitContext(ctx)}
	switch _, err = config.Releases.Last(name); {
	case errors.Is(err, driver.ErrReleaseNotFound):
		install := action.NewInstall(config)
		install.ReleaseName, install.Namespace = name, l.spec.Target.Namespace
		install.WaitStrategy, install.WaitOptions, install.Timeout = kube.HookOnlyStrategy, wait, helmTimeout
		install.ServerSideApply, install.PostRenderer, install.DisableOpenAPIValidation = !release.ClientSide, quicken, true
		_, err = install.RunWithContext(ctx, loaded, values)
	case err == nil:
		upgrade := action.NewUpgrade(config)
		upgrade.Namespace, upgrade.ResetValues, upgrade.ForceReplace = l.spec.Target.Namespace, true, release.Replace
		upgrade.WaitStrategy, upgrade.WaitOptions, upgrade.Timeout = kube.HookOnlyStrategy, wait, helmTimeout
		upgrade.ServerSideApply, upgrade.ForceConflicts = strconv.FormatBool(!release.ClientSide), !release.ClientSide
		upgrade.PostRenderer, upgrade.DisableOpenAPIValidation = quicken, true
		_, err = upgrade.RunWithContext(ctx, name, loaded, values)
	}
	l.mapper.Reset() // the chart may have brought new kinds

	if ctx.Err() != nil {
		return err
	}
	return classify(err, release.HookTimeout)
}

// classify tells the errors of Helm that a scenario can expect from the rest.
func classify(err error, hookLimit time.Duration) error {
	switch {
	case err == nil:
		return nil
	case hookTimeout.MatchString(err.Error()):
		return fmt.Errorf("%w in %s", access.ErrHookTimeout, hookLimit)
	case refusal.MatchString(err.Error()):
		return access.RejectedError{Err: err}
	default:
		return err
	}
}

// DefaultObjects implements access.Mutator.
func (l *Lab) DefaultObjects() ([]*unstructured.Unstructured, error) {
	return l.spec.Charts[""].Render(nil, l.spec.Cluster.Kubernetes)
}

// Uninstall implements access.Mutator.
func (l *Lab) Uninstall(ctx context.Context) error {
	uninstall := action.NewUninstall(l.helm(helmTimeout))
	uninstall.WaitStrategy, uninstall.WaitOptions = kube.HookOnlyStrategy, []kube.WaitOption{kube.WithWaitContext(ctx)}
	uninstall.DeletionPropagation, uninstall.Timeout = "background", helmTimeout
	_, err := uninstall.Run(l.spec.Target.Release)
	return err
}
