package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // for a kubeconfig with auth-provider: oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/consul-repro/consul-repro/framework/internal/recognise/collect"
	"github.com/consul-repro/consul-repro/framework/internal/recognise/diagnose"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/remedy"
	"github.com/consul-repro/consul-repro/framework/internal/shared/scenario"
)

// clusterFlags are those with which a command reads a live cluster. Nothing else opens the user's kubeconfig.
type clusterFlags struct {
	live, deep                             bool
	kubeconfig, context, save, tokenSecret string
	farContext, farTokenSecret             string
}

func addClusterFlags(cmd *cobra.Command) *clusterFlags {
	f := &clusterFlags{}
	cmd.Flags().BoolVar(&f.live, "cluster", false, "read a live cluster, with get and list only")
	cmd.Flags().BoolVar(&f.deep, "deep", false, "with --cluster: also ask Consul's API and Envoy's admin, by port-forward and with GET only; the token is $CONSUL_HTTP_TOKEN")
	cmd.Flags().StringVar(&f.tokenSecret, "token-secret", "", "with --deep: take the token from a Secret in the release's namespace (`NAME[/KEY]`); the default key is token")
	f.addKubeconfigFlags(cmd)
	f.addFarContextFlag(cmd)
	cmd.Flags().StringVar(&f.farTokenSecret, "far-token-secret", "", "with --deep: as --token-secret, for the far cluster (`NAME[/KEY]`); the default is $FAR_CONSUL_HTTP_TOKEN")
	cmd.Flags().StringVar(&f.save, "save", "", "with --cluster: write what was read, masked, to a new .tgz `file` that diagnose can read")
	return f
}

func (f *clusterFlags) addKubeconfigFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.kubeconfig, "kubeconfig", "", "with --cluster: the kubeconfig `file`; the default is $KUBECONFIG, or ~/.kube/config")
	cmd.Flags().StringVar(&f.context, "context", "", "with --cluster: the `name` of the context; the default is the current one")
}

func (f *clusterFlags) addFarContextFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.farContext, "far-context", "", "with --cluster: also read the federated or peered cluster that has the context of this `name`")
}

func (f *clusterFlags) validate() error {
	if !f.live && (f.deep || f.kubeconfig+f.context+f.farContext+f.save != "") {
		return errors.New("--deep, --kubeconfig, --context, --far-context and --save go with --cluster")
	}
	if f.farTokenSecret != "" && (!f.deep || f.farContext == "") {
		return errors.New("--far-token-secret goes with --deep and --far-context")
	}
	if !f.deep && f.tokenSecret != "" {
		return errors.New("--token-secret goes with --cluster --deep")
	}
	return f.validateSave()
}

func (f *clusterFlags) validateSave() error {
	if _, err := os.Lstat(f.save); f.save != "" && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--save %s: %w", f.save, cmp.Or(err, fs.ErrExist))
	}
	return nil
}

// deepOptions takes the token and the CA from the variables that the consul command reads, with a prefix before their names.
func (f *clusterFlags) deepOptions(prefix string) (deep *collect.Deep, err error) {
	if !f.deep {
		return nil, nil
	}
	deep = &collect.Deep{Token: strings.TrimSpace(os.Getenv(prefix + "CONSUL_HTTP_TOKEN")), TokenSecret: f.tokenSecret, Routing: f.save != ""}
	if file := os.Getenv(prefix + "CONSUL_CACERT"); file != "" {
		if deep.CA, err = os.ReadFile(file); err != nil {
			return nil, fmt.Errorf("%sCONSUL_CACERT: %w", prefix, err)
		}
	}
	return deep, nil
}

// open loads the kubeconfig, says which contexts are about to be read, and completes the options.
func (f *clusterFlags) open(options *collect.Options, stderr io.Writer) (*rest.Config, error) {
	config, err := f.openContext(options, "", stderr)
	if err != nil || f.farContext == "" {
		return config, err
	}
	var far collect.Options
	farFlags := clusterFlags{deep: f.deep, kubeconfig: f.kubeconfig, context: f.farContext, save: f.save, tokenSecret: f.farTokenSecret}
	farConfig, err := farFlags.openContext(&far, "FAR_", stderr)
	if err != nil {
		return nil, fmt.Errorf("--far-context: %w", err)
	}
	options.Far = &collect.Far{Config: farConfig, Context: far.Context, Home: far.Home, Deep: far.Deep}
	return config, nil
}

// loadingRules are kubectl's. file is empty unless the user has named one.
func loadingRules(file string) *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = file, nil // a migration would write to the user's home
	return rules
}

func (f *clusterFlags) openContext(options *collect.Options, variablePrefix string, stderr io.Writer) (*rest.Config, error) {
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loadingRules(f.kubeconfig), &clientcmd.ConfigOverrides{CurrentContext: f.context})
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster; set KUBECONFIG, or give --kubeconfig")
	} else if err != nil {
		return nil, fmt.Errorf("the kubeconfig: %w", err)
	}
	raw, _ := loader.RawConfig() // both were loaded above
	home, _, _ := loader.Namespace()
	name := cmp.Or(f.context, raw.CurrentContext, diagnose.InCluster)
	_, _ = fmt.Fprintln(stderr, mask.Printable(mask.Text(fmt.Sprintf("Reading the context %s (%s).", name, config.Host))))
	options.Context, options.Home = name, cmp.Or(options.Namespace, home)
	options.Deep, err = f.deepOptions(variablePrefix)
	return config, err
}

// read takes what a diagnosis needs, and saves the bundle if that was asked for.
func (f *clusterFlags) read(ctx context.Context, given diagnose.Given, catalog scenario.Catalog, stderr io.Writer) (collect.Bundle, error) {
	options := collect.Options{
		Release: given.Release, Namespace: given.Namespace, Kinds: diagnose.KindsOf(catalog), Keys: remedy.Keys(catalog),
		Progress: func(what string) { _, _ = fmt.Fprintf(stderr, "Reading %s.\n", what) },
	}
	config, err := f.open(&options, stderr)
	if err != nil {
		return nil, err
	}
	bundle, err := collect.Read(ctx, config, options)
	if apierrors.IsForbidden(err) && given.Namespace == "" && !errors.As(err, &collect.DeepError{}) {
		err = fmt.Errorf("%w. If you may read only Consul's namespace, name that with -n", err)
	}
	if err != nil {
		return nil, clusterError(err, options)
	}
	return bundle, f.keep(bundle)
}

// clusterError tells a cluster that cannot be read from a request that cannot be followed.
func clusterError(err error, options collect.Options) error {
	if errors.As(err, &collect.DeepError{}) || errors.As(err, &collect.CallError{}) || errors.Is(err, collect.ErrSameCluster) {
		return err
	}
	return labError(fmt.Errorf("the context %s: %w", options.Context, err))
}

// keep saves a bundle, if that was asked for.
func (f *clusterFlags) keep(bundle collect.Bundle) error {
	if f.save == "" {
		return nil
	}
	file, err := os.OpenFile(f.save, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	if err := errors.Join(bundle.WriteArchive(file), file.Close()); err != nil {
		return labError(fmt.Errorf("--save: %w", errors.Join(err, os.Remove(f.save))))
	}
	return nil
}
