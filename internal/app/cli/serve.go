package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/app/local"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/mail"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
	"assay/internal/transport/slack"
)

const (
	defaultData    = "assay-data"
	mostReportDays = 3650
)

type serveFlags struct {
	listen, callbackURL, publicURL, smtpURL, mailFrom, data, level string
	allowTargets, allowEgress                                      rules
	trustedProxies                                                 []string
	maxScans, reportDays                                           int
	proxy                                                          proxyFlags
	retireJS                                                       retireJSFlag
}

func serveCommand(env Env) *cobra.Command {
	var f serveFlags
	cmd := command("serve", "Run the whole service in this process", func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		config, err := f.config(ctx, env)
		if err != nil {
			return err
		}
		return serve(ctx, f.listen, config, func(at running) error {
			out := env.printer(env.Stdout)
			out.line("Assay is listening at %s", at.api)
			if proxy := config.Settings.Proxy; proxy != nil {
				out.line("Scans go through the proxy at %s", proxy.String())
			}
			if at.key == "" {
				out.line("The dashboard is at %s/, and assay admin invite lets someone in.", at.dashboard)
			} else {
				out.line("\nThis is the first start. The account's API key is shown only this once:\n")
				printSettings(out, at.api, at.key)
				printSignIn(out, at)
				out.line("\nA target is scanned only with permission. Either:")
				out.line("  allow it as the operator:  assay admin allow-target --data %s HOST[:PORT]", f.data)
				out.line("  or show that you own it:   assay targets add HOST, then assay targets verify HOST")
			}
			<-ctx.Done()
			return nil
		})
	})
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "the `ADDR` to listen on")
	flags.StringVar(&f.data, "data", defaultData, "the `DIR` that holds everything stored")
	flags.Var(&f.allowTargets, "allow-target", "let every account scan HOST[:PORT], *.DOMAIN or a CIDR; repeatable")
	flags.Var(&f.allowEgress, "allow-egress", "let the service's own requests reach a private HOST[:PORT], *.DOMAIN or CIDR; repeatable")
	flags.StringVar(&f.callbackURL, "callback-url", "",
		"the `URL` at which targets reach this service, to prove a server-side fetch (default its loopback address)")
	flags.StringVar(&f.publicURL, "public-url", "",
		"the `URL` at which people reach this service, for the links that it gives out (default the address it listens on)")
	flags.StringSliceVar(&f.trustedProxies, "trusted-proxy", nil,
		"believe X-Forwarded-For from a reverse proxy at this `ADDRESS` or CIDR, so that visitors are limited one by one; repeatable")
	flags.IntVar(&f.reportDays, "report-days", service.DefaultReportDays, "how many days a report is kept")
	flags.StringVar(&f.smtpURL, "smtp-url", "", "send mail through this `URL`: smtp[s]://USER:PASSWORD@HOST:PORT")
	flags.StringVar(&f.mailFrom, "mail-from", "", "the `ADDRESS` that mail comes from")
	flags.IntVar(&f.maxScans, "max-scans", service.DefaultMaxScans, "the most scans that run at once, over all accounts")
	flags.StringVar(&f.level, "log-level", "info", "debug, info, warn or error; debug logs every request")
	f.proxy.register(cmd)
	f.retireJS.register(cmd)
	fromEnvironment(cmd, "listen", "data", "allow-target", "allow-egress", "callback-url", "public-url",
		"trusted-proxy", "report-days", "smtp-url", "mail-from", "max-scans", "log-level")
	return cmd
}

// config checks the flags, and opens what they and the environment name.
func (f serveFlags) config(ctx context.Context, env Env) (config local.Config, _ error) {
	var threshold slog.Level
	if threshold.UnmarshalText([]byte(f.level)) != nil {
		return config, usage("--log-level must be debug, info, warn or error")
	}
	if f.maxScans < 1 || f.maxScans > service.MostScans {
		return config, usage("--max-scans must be from 1 to %d", service.MostScans)
	}
	if err := scan.CheckCallbackURL(f.callbackURL); err != nil {
		return config, usage("--callback-url %w", err)
	}
	if scan.CheckCallbackURL(f.publicURL) != nil || strings.ContainsAny(f.publicURL, "?#") {
		return config,
			usage("--public-url must be the http or https address at which people reach this service, such as https://assay.example.com")
	}
	if f.reportDays < 1 || f.reportDays > mostReportDays {
		return config, usage("--report-days must be from 1 to %d", mostReportDays)
	}
	trustedProxies, err := lists.TryMap(f.trustedProxies, netguard.ParseRange)
	if err != nil {
		return config, usage("--trusted-proxy %w", err)
	}
	mailer, mailErr := smtpMailer(f.smtpURL, f.mailFrom)
	app := chat.AppFromEnv(env.getenv)
	agents, modelErr := env.model(ctx)
	port, browserErr := env.browser()
	proxy, proxyErr := f.proxy.proxy()
	components, componentsErr := f.retireJS.table(env)
	config = local.Config{
		Browser: port, Components: components, Model: agents, Mail: mailer, Dir: f.data, Network: env.Network, Logger: env.logger(threshold),
		Settings: service.Settings{
			AllowTargets: f.allowTargets, AllowEgress: f.allowEgress, MaxScans: f.maxScans, CallbackURL: f.callbackURL,
			PublicURL: baseOf(f.publicURL), ReportDays: f.reportDays, Slack: app, Proxy: proxy, TrustedProxies: trustedProxies,
		},
	}
	return config, problem.First(mailErr, asUsage(app.Check()), modelErr, browserErr, proxyErr, componentsErr)
}

// smtpMailer gives nil when no mail is configured. It makes no connection.
func smtpMailer(address, from string) (platform.Mailer, error) {
	if address == "" && from == "" {
		return nil, nil
	}
	if address == "" || from == "" {
		return nil, usage("--smtp-url and --mail-from go together")
	}
	sender, err := mail.ParseSender(from)
	if err != nil {
		return nil, usage("--mail-from %w", err)
	}
	mailer, err := mail.NewSMTP(address, sender)
	if err != nil {
		return nil, usage("--smtp-url %w", err)
	}
	return mailer, nil
}

func printSettings(out printer, address, key string) {
	out.line("  export ASSAY_URL=%s", address)
	out.line("  export ASSAY_API_KEY=%s", key)
}

func printSignIn(out printer, at running) {
	out.line("\nThis link works once. It sets a password, and signs you in to the dashboard:\n")
	out.line("  %s%s", at.dashboard, at.signInPath)
}

// running says how to reach a service that has started.
type running struct {
	api, dashboard string
	// key and signInPath are set only by the start that made the first account.
	key, signInPath string
}

// admitOwner gives the first account its key and its owner, unless it has had them.
func (r *running) admitOwner(ctx context.Context, h *local.Deployment) (err error) {
	if r.key, err = h.FirstKey(ctx); err != nil || r.key == "" {
		return err
	}
	first, err := h.FirstAccount(ctx)
	if err != nil {
		return err
	}
	r.signInPath, err = h.Service.Users.OwnerLink(ctx, first.ID)
	return err
}

// serve runs the service on a port for as long as while does.
func serve(ctx context.Context, listen string, config local.Config, while func(running) error) (err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer func() { _ = listener.Close() }() // the server has closed it, unless it never started
	if config.Network.Own, err = netguard.OwnAddresses(listener.Addr()); err != nil {
		return err
	}
	var loopback string
	for _, own := range config.Network.Own {
		if own.Addr().IsLoopback() {
			loopback = cmp.Or(loopback, "http://"+own.String())
		}
	}
	config.Settings.CallbackURL = cmp.Or(config.Settings.CallbackURL, loopback)
	if at, ok := listener.Addr().(*net.TCPAddr); ok && !at.IP.IsUnspecified() {
		config.Settings.PublicURL = cmp.Or(config.Settings.PublicURL, "http://"+at.String())
	}
	h, err := local.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	if err := h.Start(ctx); err != nil {
		return fmt.Errorf("%s: %w", config.Dir, err)
	}
	at := running{
		api:       "http://" + listener.Addr().String() + api.Prefix,
		dashboard: cmp.Or(config.Settings.PublicURL, loopback),
	}
	if err := at.admitOwner(ctx, h); err != nil {
		return err
	}

	server := &http.Server{
		Handler:           slack.Handler(h.Service.Chat, dashboard.Handler(h.Service, api.Handler(h.Service))),
		ErrorLog:          slog.NewLogLogger(config.Logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	finished := make(chan error, 1)
	go func() { finished <- while(at) }()
	select {
	case err := <-served:
		return err
	case err = <-finished:
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if server.Shutdown(draining) != nil {
		err = errors.Join(err, server.Close())
	}
	return err
}
