package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/domain/notify/ticket"
	"assay/internal/transport/api/wire"
)

const ticketPath = "/findings/%s/ticket"

func ticketsCommand(env Env) *cobra.Command {
	return group("tickets", "File findings in GitHub Issues or Jira",
		createTicketCommand(env),
		listing[ticket.Ticket]{
			use: "list", short: "List tickets, newest first", path: "/findings/tickets", header: "FINDING STATUS KEY DETAIL",
			row: func(t ticket.Ticket) []string {
				return []string{t.FindingID, string(t.Status), t.Key, cmp.Or(t.URL, t.FailureReason, delayOf(t))}
			},
		}.command(env),
		apiCommand(env, "show FINDING", "Show a finding's ticket", get[ticket.Ticket](ticketPath), printTicket),
		apiCommand(env, "unlink FINDING", "Forget a finding's ticket, so that another can be filed; the issue stays",
			send[wire.Deleted](http.MethodDelete, ticketPath, nil),
			func(out printer, deleted wire.Deleted) { out.line("Unlinked the ticket of %s", deleted.ID) }))
}

func createTicketCommand(env Env) *cobra.Command {
	var request ticket.Request
	var wait time.Duration
	var asked ticket.Ticket
	// The command's own service leaves tickets to a server, whose allowances and address they need.
	remote := func() bool { return env.getenv("ASSAY_URL") != "" }
	cmd := apiCommand(env, "create FINDING", "File a finding unless its flaw has a ticket, and print the link",
		func(c call) (_ ticket.Ticket, err error) {
			asked, err = ask[ticket.Ticket](c, http.MethodPost, ticketPath, request)
			waits := remote() || c.flags.Changed("wait") // as for a server that runs the folder
			for began := time.Now(); err == nil && asked.Status == ticket.Pending && waits && time.Since(began) < wait; {
				time.Sleep(c.client.PollInterval())
				told := asked.DelayReason
				if asked, err = ask[ticket.Ticket](c, http.MethodGet, ticketPath, nil); asked.DelayReason != "" && asked.DelayReason != told {
					env.printer(env.Stderr).line("Waiting: %s", delayOf(asked))
				}
			}
			return asked, err
		}, func(out printer, t ticket.Ticket) {
			if t.Status == ticket.Created || wait <= 0 {
				printTicket(out, t)
			}
		})
	afterwards(cmd, func() error {
		switch {
		case asked.Status == ticket.Failed:
			return fmt.Errorf("the ticket was not filed: %s", asked.FailureReason)
		case asked.Status == ticket.Created || wait <= 0:
			return nil
		case !remote():
			return fmt.Errorf("the ticket is queued, and only assay serve on this folder files it; assay tickets show %s will then have the link",
				asked.FindingID)
		}
		return fmt.Errorf("the ticket is still pending, and the service keeps trying; assay tickets show %s will have the link", asked.FindingID)
	})
	cmd.Flags().StringVar(&request.TrackerID, "tracker", "",
		"the tracker's `ID` (default that of the scan's project, or else the account's default)")
	cmd.Flags().DurationVar(&wait, "wait", 2*time.Minute, "how long to wait for the link; 0 only asks for the ticket")
	return cmd
}

func printTicket(out printer, t ticket.Ticket) {
	if t.Status == ticket.Created {
		out.line("%s  %s", t.Key, t.URL)
		return
	}
	out.line("%s: %s", t.Status, cmp.Or(t.FailureReason, delayOf(t), "asked for at "+moment(t.RequestedAt)))
}

// delayOf says why a ticket waits and until when, or gives "".
func delayOf(t ticket.Ticket) string {
	if t.NextAttemptAt == nil {
		return t.DelayReason
	}
	return strings.TrimPrefix(t.DelayReason+"; it is tried next at "+moment(*t.NextAttemptAt), "; ")
}
