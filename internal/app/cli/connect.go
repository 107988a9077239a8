package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/app/local"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/ids"
	adapters "assay/internal/platform/local"
	"assay/internal/platform/model"
	"assay/internal/platform/netguard"
	"assay/internal/transport/api"
	"assay/internal/transport/client"
)

// connection says which service a command talks to: the one at ASSAY_URL, or its own.
type connection struct {
	data     string
	allow    rules
	proxy    proxyFlags
	retireJS retireJSFlag
	// egress and publicURL are settings of the command's own service, as they are of assay serve.
	egress    rules
	publicURL string
	// runsScans makes the command's own service run scans, in a temporary folder if it has no other.
	runsScans bool
	// runsJobs is the same for a command that waits for a job in an existing folder.
	runsJobs bool
	// agents is the model of the command's own service, or nil.
	agents model.Model
}

// checkFlags refuses the flags that mean nothing to the service that the environment chooses.
// Their variables may be set for a server in the same shell, so it only says that they do not apply.
func (c connection) checkFlags(env Env, cmd *cobra.Command) error {
	if env.getenv("ASSAY_URL") == "" {
		if env.getenv("ASSAY_API_KEY") != "" && c.data == "" {
			return usage("ASSAY_API_KEY is set, but ASSAY_URL is not: set both to reach a service, or neither to work in this process")
		}
		return nil
	}
	for _, name := range []string{"data", "allow-target", "allow-egress", "public-url", "proxy", "proxy-ca", "proxy-by-name", "retirejs"} {
		if given := givenAs(env, cmd.Flags().Lookup(name)); strings.HasPrefix(given, "--") {
			return usage("%s is for work in this process, but ASSAY_URL names a service: unset one of them", given)
		} else if given != "" {
			env.printer(env.Stderr).line("%s does not apply, since ASSAY_URL names a service.", given)
		}
	}
	return nil
}

// with runs a command's work with a client, and afterwards ends whatever it started.
func (c connection) with(env Env, cmd *cobra.Command, args []string, work func(call) error) error {
	use := func(to *client.Client) error { return work(call{cmd.Context(), to, args, cmd.Flags()}) }
	if env.getenv("ASSAY_URL") == "" {
		return c.inProcess(cmd.Context(), env, use)
	}
	address, key := strings.TrimRight(env.getenv("ASSAY_URL"), "/"), env.getenv("ASSAY_API_KEY")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" || !strings.HasSuffix(parsed.Path, api.Prefix) {
		return usage("ASSAY_URL must be an http or https address that ends in %s, such as http://127.0.0.1:8080%[1]s", api.Prefix)
	}
	if key == "" {
		return usage("ASSAY_URL is set, but ASSAY_API_KEY is not")
	}
	return use(env.client(address, key, nil))
}

func (e Env) client(address, key string, transport http.RoundTripper) *client.Client {
	return &client.Client{
		BaseURL: address, Key: key, HTTP: &http.Client{Transport: transport, Timeout: 5 * time.Minute, CheckRedirect: withoutKey},
		Waiting: func(reason error, pause time.Duration) {
			e.printer(e.Stderr).line("Waiting %s: %s", pause, reason)
		},
	}
}

// withoutKey keeps the API key from the signed link that a large file comes by. S3 would refuse both together.
func withoutKey(request *http.Request, via []*http.Request) error {
	if request.Header.Del("Authorization"); len(via) > 1 || via[0].Method != http.MethodGet {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c connection) inProcess(ctx context.Context, env Env, use func(*client.Client) error) (err error) {
	if c.runsScans {
		if c.agents, err = env.model(ctx); err != nil {
			return err
		}
	}
	return c.withDeployment(ctx, env, func(h *local.Deployment, operator account.Caller) error {
		began := ids.New(scan.IDPrefix)
		err := use(env.client("http://localhost"+api.Prefix, "", direct{api.HandlerAs(h.Service, operator)}))
		if c.runsScans {
			c.awaitWebhooks(ctx, env, h.Service, operator, began)
		}
		return err
	})
}

// withDeployment opens the command's own service. Whoever can open its folder is its operator, and needs no key.
func (c connection) withDeployment(ctx context.Context, env Env, use func(*local.Deployment, account.Caller) error) (err error) {
	switch {
	case c.data == "" && !c.runsScans:
		return usage("set ASSAY_URL and ASSAY_API_KEY to reach a service, or name a data folder with --data")
	case c.data == "":
		if c.data, err = os.MkdirTemp("", "assay-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(c.data)) }()
	case !c.runsScans && !adapters.Exists(c.data):
		return usage("%s is not an Assay data folder", c.data)
	}
	loopback, err := netguard.ParseRules([]string{"127.0.0.0/8", "::1"})
	if err != nil {
		return err
	}
	if scan.CheckCallbackURL(c.publicURL) != nil {
		return usage("--public-url must be an http or https address, such as https://assay.example.com")
	}
	config := local.Config{
		Dir:      c.data,
		Settings: service.Settings{AllowTargets: slices.Concat(loopback, c.allow), AllowEgress: c.egress, PublicURL: baseOf(c.publicURL)},
		Network:  env.Network, Logger: env.logger(slog.LevelWarn), Model: c.agents,
	}
	if config.Settings.Proxy, err = c.proxy.proxy(); err != nil {
		return err
	}
	if config.Components, err = c.retireJS.table(env); err != nil {
		return err
	}
	if config.Browser, err = env.browser(); err != nil {
		return err
	}
	h, closeDeployment, err := openWithCallbacks(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeDeployment()) }()
	if c.runsScans || c.runsJobs {
		if err := h.StartAlone(ctx); err != nil {
			return fmt.Errorf("%s: %w", c.data, err)
		}
	}
	owner, err := h.FirstAccount(ctx)
	if err != nil {
		return err
	}
	return use(h, account.Operator(owner.ID))
}

// baseOf gives the service's address without a final slash or the API's prefix.
func baseOf(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), api.Prefix)
}
