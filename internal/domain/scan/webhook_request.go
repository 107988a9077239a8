package scan

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
)

// WebhookRequest asks for a scan's events to be posted to an address.
type WebhookRequest struct {
	URL    string   `json:"url" doc:"An http or https address. It is stored sealed."`
	Events []string `json:"events,omitempty" enum:"scan.started,scan.completed,scan.failed,scan.cancelled,finding.critical,finding.high,report.completed" doc:"By default, all."`
	Secret string   `json:"secret,omitempty" doc:"Keys the signatures. Without one, the reply has a new one, once."`
}

// WebhookEvents lists the events that a webhook can ask for.
var WebhookEvents = []string{"scan.started", "scan.completed", "scan.failed", "scan.cancelled",
	"finding.critical", "finding.high", "report.completed"}

// StandardSecretPrefix begins a secret in the form of Standard Webhooks. The key follows, in base64.
const StandardSecretPrefix = "whsec_"

const (
	maxWebhookURL    = 2048
	maxWebhookSecret = 512
	// lookupTime keeps a silent name server from using up a request's time, for all its webhooks together.
	lookupTime = 5 * time.Second
)

// draftWebhooks is draftWebhook for those in a scan's request.
func (s Service) draftWebhooks(ctx context.Context, caller account.Caller, requests []WebhookRequest) (drafts []ShownWebhook, _ error) {
	if len(requests) > MaxWebhooks {
		return nil, problem.Invalid("webhooks", "has more than %d entries", MaxWebhooks)
	}
	for i, request := range requests {
		draft, err := s.draftWebhook(ctx, caller, fmt.Sprintf("webhooks[%d].", i), request, lookupTime/time.Duration(len(requests)))
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, draft)
	}
	return drafts, nil
}

// draftWebhook checks and seals a request, whose fields' names begin with within. The result has no scan yet.
func (s Service) draftWebhook(ctx context.Context, caller account.Caller, within string, request WebhookRequest,
	patience time.Duration) (draft ShownWebhook, _ error) {
	receiver := Receiver{URL: strings.TrimSpace(request.URL), Secret: request.Secret}
	host, port, badURL := parseWebhookURL(within+"url", receiver.URL)
	events, badEvents := chooseEvents(within+"events", request.Events)
	if err := problem.First(badURL, badEvents, checkWebhookSecret(within+"secret", receiver.Secret)); err != nil {
		return draft, err
	}
	warnings, err := s.checkEgress(ctx, within+"url", host, port, patience)
	if err != nil {
		return draft, err
	}
	draft = ShownWebhook{URL: maskURL(receiver.URL), Warnings: warnings, Webhook: Webhook{
		ID: ids.New(webhookPrefix), Events: events, Host: netguard.JoinHostPort(host, port), CreatedBy: caller.Actor, CreatedAt: s.Now(),
		Makers: caller.Making(account.WebhookCreated),
	}}
	if receiver.Secret == "" {
		var key [24]byte
		_, _ = rand.Read(key[:]) // never fails
		receiver.Secret = StandardSecretPrefix + base64.StdEncoding.EncodeToString(key[:])
		draft.Secret = receiver.Secret
	}
	plain, err := json.Marshal(receiver)
	if err == nil {
		draft.Sealed, err = s.Sealer.Seal(ctx, caller.AccountID, plain)
	}
	return draft, err
}

var defaultPorts = map[string]uint16{"http": 80, "https": 443}

// parseWebhookURL never repeats the address in an error.
func parseWebhookURL(field, text string) (host string, port uint16, _ error) {
	if text == "" {
		return "", 0, problem.Invalid(field, "is required")
	}
	if len(text) > maxWebhookURL {
		return "", 0, problem.Invalid(field, "is longer than %d bytes", maxWebhookURL)
	}
	parsed, err := url.Parse(text)
	if err != nil || defaultPorts[parsed.Scheme] == 0 || strings.Contains(text, " ") {
		return "", 0, problem.Invalid(field, "must be an http or https address without spaces, such as https://example.com/hooks/assay")
	}
	if strings.Contains(text, mask) {
		return "", 0, problem.Invalid(field, "has %s, which stands for a hidden part: give the whole address", mask)
	}
	if host, port, err = netguard.SplitHostPort(parsed.Host); err != nil {
		return "", 0, problem.Invalid(field, "%v", err)
	}
	return host, cmp.Or(port, defaultPorts[parsed.Scheme]), nil
}

func chooseEvents(field string, names []string) (events []string, _ error) {
	if len(names) == 0 {
		return WebhookEvents, nil
	}
	for _, name := range names {
		event := strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(WebhookEvents, event) {
			return nil,
				problem.Invalid(field, "has the unknown event %q; the known ones are %s", problem.Excerpt(name), strings.Join(WebhookEvents, ", "))
		}
		events = append(events, event)
	}
	return lists.Distinct(events), nil
}

// checkWebhookSecret refuses outer spaces, since the receiver may or may not have them too.
func checkWebhookSecret(field, secret string) error {
	if secret != strings.TrimSpace(secret) {
		return problem.Invalid(field, "begins or ends with a space or a line break")
	}
	return problem.CheckLabel(field, secret, maxWebhookSecret)
}

// checkEgress tells early of an address that the guard will refuse at each delivery.
func (s Service) checkEgress(ctx context.Context, field, host string, port uint16, patience time.Duration) (warnings []string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	addrs, err := s.Network.Resolve(ctx, host)
	if err != nil {
		return []string{fmt.Sprintf("The name %s does not resolve now, and deliveries will fail until it does.", host)}, nil
	}
	_, err = netguard.Guard{Network: s.Network, Rules: s.Targets.Egress, Public: netguard.AnyPublic}.Permitted(host, port, addrs)
	if refusal, refused := errors.AsType[*netguard.RefusedError](err); refused {
		return nil, problem.Invalid(field, "%s", ExplainEgress(refusal))
	}
	return nil, err
}

// ExplainEgress says why a webhook's host is refused, and what would allow it.
func ExplainEgress(refusal *netguard.RefusedError) string {
	text := refusal.Host + " cannot be reached: " + refusal.Reason
	if !refusal.Final {
		text += " with --allow-egress " + refusal.Host
	}
	return text
}
