package acceptance_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/grant"
	"assay/internal/domain/account/sso"
	"assay/internal/domain/account/user"
	"assay/internal/domain/application"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// granted is a grant's id, and a trial of whether it works now.
type granted struct {
	id    string
	works func() bool
}

func (c company) grants(query string) []wire.Grant {
	return harness.Data[[]wire.Grant](c.Get("/grants?limit=100&" + query))
}

func (c company) visitor(address string) dashboardtest.Reply {
	return dashboardtest.NewClient(c.T, c.home.Base(), "").Get(strings.TrimPrefix(address, c.home.Base()))
}

// grantMakers make a grant of each kind with a key. The id is "" if the key may not.
var grantMakers = map[account.GrantKind]func(company, harness.User) granted{
	account.KeyGrant: func(c company, maker harness.User) granted {
		key := c.keyFrom(maker, 0)
		return granted{key.ID, func() bool { return c.WithKey(key.APIKey).Get("/scans").Success }}
	},
	account.InvitationGrant: func(c company, maker harness.User) granted {
		reply := maker.Do("POST /users", user.Invitation{Email: ids.Secret() + "@example.test"})
		if reply.Status == http.StatusForbidden {
			return granted{}
		}
		invited := harness.Data[wire.User](reply)
		return granted{invited.ID, func() bool { return c.visitor(invited.Link.URL).Status == http.StatusOK }}
	},
	account.SingleSignOnGrant: func(c company, maker harness.User) granted {
		caller, _, err := c.home.Operator.Accounts.Authenticate(c.T.Context(), maker.Key)
		porttest.OK(c.T, err)
		err = sso.Service{Users: c.home.Operator.Users}.Set(c.T.Context(), caller, sso.Settings{Issuer: c.issuer, ClientID: "assay"}, "secret")
		if problem.CodeOf(err) == problem.Forbidden {
			return granted{}
		}
		return granted{c.grants("kind=single_sign_on")[0].ID, func() bool {
			return strings.HasPrefix(c.visitor("/sign-in/with/"+c.AccountID).Location, c.issuer)
		}}
	},
	account.WebhookGrant: func(c company, maker harness.User) granted {
		receiver := harness.NewReceiver(c.T, nil)
		hook := maker.AddWebhook(c.ids["scan_id"], receiver.URL, "scan.completed", "scan.cancelled")
		delivery := c.AwaitDelivery(hook.ID, webhook.Delivered)
		return granted{hook.ID, func() bool {
			resent := c.Do("POST /webhooks/deliveries/"+delivery.ID+"/resend", nil).Success
			rescan := harness.Data[wire.Scan](c.Do(c.at("POST /scans/{scan_id}/rescan"), `{"dry_run": true}`)).ID
			c.Do("POST /scans/"+rescan+"/cancel", nil)
			if inherited := strings.Contains(string(c.Get("/scans/"+rescan+"/webhooks").Body), receiver.URL); inherited != resent {
				c.T.Errorf("the webhook is inherited: %t, and posted to: %t", inherited, resent)
			}
			return resent
		}}
	},
	account.ShareGrant: func(c company, maker harness.User) granted {
		link := harness.Data[wire.ShareLink](maker.Do(c.at("POST /reports/{report_id}/share"), `{"expires_in": "300d"}`))
		return granted{link.ID, func() bool { return c.visitor(link.ShareURL).Status == http.StatusOK }}
	},
	account.ScheduleGrant: func(c company, maker harness.User) granted {
		id := harness.Data[wire.Schedule](maker.Do("POST /reports/schedules",
			schedule.Request{ScanID: c.ids["scan_id"], Format: "json", Timing: recurrence.TimingRequest{Frequency: recurrence.Daily}})).ID
		return granted{id, func() bool {
			read := func() wire.Schedule { return harness.Data[wire.Schedule](c.Get("/reports/schedules/" + id)) }
			due := *read().NextRunAt
			c.home.Clock.Advance(max(0, due.Sub(c.home.Clock.Now())) + time.Second)
			harness.Eventually(c.T, "the occurrence has passed", func() bool { return read().NextRunAt.After(due) })
			return read().LastRun != nil && read().LastRun.DueAt.Equal(due)
		}}
	},
	account.ApplicationGrant: func(c company, maker harness.User) granted {
		id := harness.Data[wire.Application](maker.Do("POST /applications", application.Request{Name: ids.Secret(),
			Scan:     scan.Edit{Target: c.site, Limits: spec.Limits{MaxRequests: 1}},
			Schedule: application.ScheduleEdit{Frequency: recurrence.Daily}})).ID
		return granted{id, func() bool {
			read := func() wire.Application { return harness.Data[wire.Application](c.Get("/applications/" + id)) }
			due := *read().NextRunAt
			c.home.Clock.Advance(max(0, due.Sub(c.home.Clock.Now())) + time.Second)
			harness.Eventually(c.T, "the occurrence has passed", func() bool { return read().NextRunAt.After(due) })
			return read().LastRun != nil && read().LastRun.DueAt.Equal(due)
		}}
	},
	account.TrackerGrant: func(c company, maker harness.User) granted {
		id := harness.Data[wire.Tracker](maker.Do("POST /integrations/trackers", c.tracker.Request())).ID
		return granted{id, func() bool {
			c.Do(c.at("DELETE /findings/{finding_id}/ticket"), nil)
			filed := c.Do(c.at("POST /findings/{finding_id}/ticket"), `{"tracker_id": "`+id+`"}`).Success
			if filed {
				c.awaitTicket()
			}
			return filed
		}}
	},
	account.SlackGrant: func(c company, maker harness.User) granted {
		c.team.Connected()
		maker.Do("PUT /integrations/slack", `{"allowed_users": ["U0CY"]}`).Is(200)
		return granted{c.grants("kind=slack")[0].ID, func() bool {
			answers := harness.NewReceiver(c.T, nil)
			porttest.OK(c.T, c.home.Operator.Chat.Accept(c.T.Context(), chat.Request{
				ID: ids.Secret(), TeamID: c.team.Workspace.ID, UserID: "U0CY", ResponseURL: answers.URL, Command: &chat.Command{Verb: "status"},
			}))
			return !strings.Contains(string(answers.Await(1)[0].Body), "did not work")
		}}
	},
}

func TestEveryKindOfGrantEndsWithItsMaker(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const lifetime = 10 * 24 * time.Hour
	needOwner := []account.GrantKind{account.InvitationGrant, account.SingleSignOnGrant, account.SlackGrant}
	for name, each := range map[string]struct {
		lifetime time.Duration
		leave    func(c company, bob colleague, key wire.Key)
		// stops are the kinds that stop. Of them, gone cannot be adopted, and refused cannot be made at all.
		stops, gone, refused []account.GrantKind
	}{
		"removal": {
			leave: func(c company, bob colleague, _ wire.Key) {
				c.owner.Do("DELETE /users/"+bob.Session.User.ID, nil).Is(200)
			},
			stops: account.GrantKinds, gone: []account.GrantKind{account.KeyGrant},
		},
		"demotion": {
			leave: func(c company, bob colleague, _ wire.Key) {
				c.owner.Do("PATCH /users/"+bob.Session.User.ID, `{"role": "member"}`).Is(200)
			},
			stops: needOwner,
		},
		"revocation": {
			leave: func(_ company, bob colleague, key wire.Key) { bob.Do("DELETE /keys/"+key.ID, nil).Is(200) },
			stops: account.GrantKinds,
		},
		"expiry": {
			lifetime: lifetime, leave: func(c company, _ colleague, _ wire.Key) { c.home.Clock.Advance(lifetime) },
			stops: account.GrantKinds, gone: []account.GrantKind{account.KeyGrant, account.ShareGrant}, refused: needOwner[:2],
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCompany(t)
			bob := c.join(user.Owner)
			key, made := c.keyFrom(bob.User, each.lifetime), map[account.GrantKind]granted{}
			for _, kind := range account.GrantKinds {
				if g := grantMakers[kind](c, c.WithKey(key.APIKey)); (g.id == "") != slices.Contains(each.refused, kind) {
					t.Fatalf("making a %s gave %q", kind, g.id)
				} else if g.id != "" {
					made[kind] = g
				}
			}
			for kind, g := range made {
				if !g.works() {
					t.Fatalf("the %s never worked", kind)
				}
			}
			each.leave(c, bob, key)
			waiting := c.grants("status=waiting")
			for kind, g := range made {
				stops, gone := slices.Contains(each.stops, kind), slices.Contains(each.gone, kind)
				listed := slices.ContainsFunc(waiting, func(w wire.Grant) bool {
					return w.ID == g.id && w.Kind == kind && slices.Contains(w.Names(), bob.Session.User.Email)
				})
				if works := g.works(); works == stops || listed != (stops && !gone) {
					t.Errorf("the %s works: %t, and is listed as waiting: %t", kind, works, listed)
				}
				if !listed {
					continue
				}
				c.Do("POST /grants/"+g.id+"/adopt", nil).Refused(403, problem.Forbidden, "owner")
				adopted := harness.Data[wire.Grant](c.owner.Do("POST /grants/"+g.id+"/adopt", nil))
				// The link that an inviter has seen stays void.
				if works := g.works(); adopted.Status != grant.Active || works != (kind != account.InvitationGrant) {
					t.Errorf("the adopted %s is %s, and works: %t", kind, adopted.Status, works)
				}
				c.owner.Do("DELETE /grants/"+g.id, nil).Is(200)
				c.owner.Do("DELETE /grants/"+g.id, nil).Refused(404, problem.NotFound)
			}
			if left := c.grants("status=waiting"); len(left) > 0 {
				t.Errorf("these still wait: %+v", left)
			}
		})
	}
}

func TestWhoeverWidensAGrantIsOneOfItsMakers(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	c.team.Connected()
	harmless, widening := c.join(user.Member), c.join(user.Member)
	harmless.Do(c.at("PATCH /reports/schedules/{schedule_id}"), `{"format": "html"}`).Is(200)
	harmless.Do(c.at("PATCH /integrations/trackers/{tracker_id}"), `{"labels": ["new"]}`).Is(200)
	harmless.Do("PUT /integrations/slack", `{"notifications": {"scan_started": false}, "allowed_users": ["U0ADA"]}`).Is(200)
	c.owner.Do("DELETE /users/"+harmless.Session.User.ID, nil).Is(200)
	if waiting := c.grants("status=waiting"); len(waiting) > 0 {
		t.Fatalf("these wait: %+v", waiting)
	}

	widening.Do(c.at("PATCH /reports/schedules/{schedule_id}"), `{"delivery": {"slack_channel": "#mine"}}`).Is(200)
	widening.Do(c.at("PATCH /integrations/trackers/{tracker_id}"), `{"allow_public": true}`).Is(200)
	widening.Do("PUT /integrations/slack", `{"channels": {"critical": "#mine"}}`).Is(200)
	c.owner.Do("DELETE /users/"+widening.Session.User.ID, nil).Is(200)
	c.Do(c.at("PATCH /reports/schedules/{schedule_id}"), `{"delivery": {"slack_channel": "#other"}}`).Is(200) // which is no adoption
	if waiting := c.grants("status=waiting"); len(waiting) != 3 {
		t.Errorf("these wait: %+v", waiting)
	}
	page := c.owner.browser.Get("/settings/grants").Body
	adopt := c.at("/settings/grants/{schedule_id}/adopt")
	if !strings.Contains(page, widening.Session.User.Email+" was removed") || !strings.Contains(page, adopt) ||
		c.owner.browser.Post(adopt, url.Values{}).Status != http.StatusSeeOther || len(c.grants("status=waiting")) != 2 {
		t.Errorf("the schedule was not adopted from this page: %s", page)
	}
}

func TestSlackAdmitsOnlyItsInstallerAtFirst(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	team := c.team
	team.Browser.Get(team.Allow(team.Workspace))
	scans := c.Get("/scans").Pagination.Total
	team.Ask(team.Bob.Command("scan "+c.site), "not among", "U0BOB")
	link := team.Ask(team.Ada.Command(c.at("report {scan_id} --format json")), "is ready")
	if c.Get("/scans").Pagination.Total != scans || len(c.grants("status=waiting")) > 0 {
		t.Fatalf("a stranger scanned, or something waits, after %s", link.Text)
	}
	c.Do("PUT /integrations/slack", `{"allowed_users": []}`).Is(200)
	team.Ask(team.Ada.Command("status"), "not among")
	if waiting := c.grants("status=waiting"); len(waiting) != 1 || waiting[0].Kind != account.ShareGrant {
		t.Errorf("her link must wait, and not %+v", waiting)
	}
}
