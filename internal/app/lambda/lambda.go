// Package lambda is the service's deployment on AWS: it reads a function's settings
// and wires the ports that the function asks for.
package lambda

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"

	"assay/internal/domain/notify/chat"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/mail"
	"assay/internal/platform/netguard"
	"assay/internal/scanner/preflight"
)

// Deployment is the service, with as many ports as one function needs.
type Deployment struct {
	Service service.Service
	Session aws.Session
	// Getenv reads the function's settings.
	Getenv func(name string) string
}

// Port adds an adapter to a deployment's ports. Every deployment has the table and the counter.
type Port func(Deployment, *platform.Ports)

// Blobs adds the bucket.
func Blobs(d Deployment, ports *platform.Ports) {
	ports.Blobs = d.Session.Blobs(d.Getenv("ASSAY_BUCKET"))
}

// Sealer adds the KMS key.
func Sealer(d Deployment, ports *platform.Ports) {
	ports.Sealer = d.Session.Sealer(d.Getenv("ASSAY_SEAL_KEY"), ports.Clock)
}

// Workflow adds the state machine.
func Workflow(d Deployment, ports *platform.Ports) {
	ports.Workflow = d.Session.Workflow(d.Getenv("ASSAY_STATE_MACHINE"))
}

// Mail adds SES, if the stack names a sender. A malformed one must not stop the function.
func Mail(d Deployment, ports *platform.Ports) {
	from := d.Getenv("ASSAY_MAIL_FROM")
	if from == "" {
		return
	}
	sender, err := mail.ParseSender(from)
	if err != nil {
		ports.Logger.Error("no mail is sent", "variable", "ASSAY_MAIL_FROM", "error", err)
		return
	}
	ports.Mail = d.Session.Mailer(sender)
}

// Open wires a deployment from the variables that template.yaml sets. It calls no AWS service.
func Open(getenv func(string) string, logger *slog.Logger, more ...Port) (Deployment, error) {
	session, err := aws.FromEnvironment(getenv("ASSAY_AWS_ENDPOINT"))
	if err != nil {
		return Deployment{}, err
	}
	return OpenWith(session, getenv, logger, more...)
}

// OpenWith is Open with another session than the function's own.
func OpenWith(session aws.Session, getenv func(string) string, logger *slog.Logger, more ...Port) (Deployment, error) {
	settings, err := readSettings(getenv, logger)
	if err != nil {
		return Deployment{}, err
	}
	d := Deployment{Session: session, Getenv: getenv}
	rows := d.Session.Table(getenv("ASSAY_TABLE"), time.Now)
	ports := platform.Ports{Table: rows, Counter: aws.Counter{Table: rows}, Network: Network(getenv), Clock: time.Now, Logger: logger}
	for _, add := range more {
		add(d, &ports)
	}
	d.Service = service.New(ports, preflight.Scanner{}, settings)
	return d, nil
}

// Network is the machine's, less the service's own addresses.
func Network(getenv func(string) string) netguard.Network {
	network := netguard.System()
	// Lambda's runtime API hands out the function's events, and may be on loopback.
	for _, own := range list(strings.ToLower(getenv("ASSAY_OWN_HOSTS")) + "," + getenv("AWS_LAMBDA_RUNTIME_API")) {
		if address, err := netip.ParseAddrPort(own); err == nil {
			network.Own = append(network.Own, address)
		} else {
			network.OwnHosts = append(network.OwnHosts, own)
		}
	}
	return network
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}

func readSettings(getenv func(string) string, logger *slog.Logger) (settings service.Settings, err error) {
	if getenv("ASSAY_TABLE") == "" {
		return settings, errors.New("ASSAY_TABLE is not set")
	}
	// A deployment cannot check these, and a mistyped one must not stop every function. Left out, it allows nothing.
	rules := func(variable string) (parsed []netguard.Rule) {
		for _, text := range list(getenv(variable)) {
			if rule, err := netguard.ParseRule(text); err != nil {
				logger.Error("an allowance is ignored", "variable", variable, "error", err)
			} else {
				parsed = append(parsed, rule)
			}
		}
		return parsed
	}
	settings.AllowTargets, settings.AllowEgress = rules("ASSAY_ALLOW_TARGET"), rules("ASSAY_ALLOW_EGRESS")
	for _, text := range list(getenv("ASSAY_TRUSTED_PROXY")) {
		if proxies, err := netguard.ParseRange(text); err != nil {
			logger.Error("a trusted proxy is ignored", "error", err)
		} else {
			settings.TrustedProxies = append(settings.TrustedProxies, proxies)
		}
	}
	settings.Slack = chat.AppFromEnv(getenv)
	settings.CallbackURL, settings.PublicURL = getenv("ASSAY_CALLBACK_URL"), getenv("ASSAY_PUBLIC_URL")
	if settings.ReportDays, err = strconv.Atoi(cmp.Or(getenv("ASSAY_REPORT_DAYS"), "0")); err != nil || settings.ReportDays < 0 {
		return settings, errors.New("ASSAY_REPORT_DAYS must be a number of days")
	}
	settings.MaxScans, err = strconv.Atoi(cmp.Or(getenv("ASSAY_MAX_SCANS"), "0"))
	if err != nil || settings.MaxScans < 0 || settings.MaxScans > service.MostScans {
		return settings, fmt.Errorf("ASSAY_MAX_SCANS must be from 1 to %d", service.MostScans)
	}
	return settings, nil
}

// Start runs this process as a Lambda function, with the handler that build makes. It does not return.
func Start[In, Out any](build func(Deployment) func(context.Context, In) (Out, error), ports ...Port) {
	StartAlone(func(logger *slog.Logger) (func(context.Context, In) (Out, error), error) {
		d, err := Open(os.Getenv, logger, ports...)
		if err != nil {
			return nil, err
		}
		return build(d), nil
	})
}

// StartAlone is Start for a function that needs no Deployment: no table, and no AWS session.
func StartAlone[In, Out any](build func(*slog.Logger) (func(context.Context, In) (Out, error), error)) {
	var level slog.Level
	levelErr := level.UnmarshalText([]byte(cmp.Or(os.Getenv("ASSAY_LOG_LEVEL"), "info")))
	logger := slog.New(withInvocation{slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{Level: level})})
	handler, err := build(logger)
	if err := errors.Join(err, levelErr); err != nil {
		logger.Error("the function cannot start", "error", err)
		os.Exit(1)
	}
	lambda.Start(handler)
}

// withInvocation adds Lambda's id for the invocation to each line.
type withInvocation struct{ slog.Handler }

func (d withInvocation) Handle(ctx context.Context, record slog.Record) error {
	if invocation, ok := lambdacontext.FromContext(ctx); ok {
		record.AddAttrs(slog.String("invocation_id", invocation.AwsRequestID))
	}
	return d.Handler.Handle(ctx, record)
}

func (d withInvocation) WithAttrs(attrs []slog.Attr) slog.Handler {
	return withInvocation{d.Handler.WithAttrs(attrs)}
}
