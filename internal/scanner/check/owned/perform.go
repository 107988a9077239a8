package owned

import (
	"context"
	"net/http"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/errorpage"
	"assay/internal/scanner/page/refusal"
	"assay/internal/scanner/records"
)

const unreadable check.Skipped = "The scan's record could not be read back. Test again when the application is up and steady."

// Result is what became of an edit or a deletion.
type Result struct {
	check.Exchange
	// Took is set when the record's owner then read the new text, or no longer found the record.
	Took bool
}

// Send sends an act with the text that an edit is to store.
type Send func(ctx context.Context, act records.Act, text string) (check.Exchange, error)

// As sends acts as the environment's user, with that user's own anti-forgery tokens.
func As(env check.Env, record *records.Record) Send {
	return func(ctx context.Context, act records.Act, text string) (check.Exchange, error) {
		return env.Send(ctx, record.Portable(act).Request(text))
	}
}

// Perform sends an edit or a deletion, with any confirmation that the latter asks for, and reads the record back as its owner.
func Perform(ctx context.Context, record *records.Record, act records.Act, send Send) (Result, error) {
	text := record.FreshText()
	exchange, err := send(ctx, act, text)
	if err != nil {
		return Result{}, err
	}
	if confirmation, isAsked := record.Confirmation(act, exchange.Reply); isAsked {
		if exchange, err = send(ctx, confirmation, text); err != nil {
			return Result{}, err
		}
	}
	// A message that is shown once may repeat a text that was not stored, or name a record that is gone.
	var reply *endpoint.Response
	var exists bool
	for range 2 {
		if reply, exists, err = record.ReadBack(ctx); err != nil {
			return Result{}, err
		} else if reply == nil || !isAnswer(record.Page, reply) {
			return Result{}, unreadable
		}
	}
	if act.Verb == records.Edit {
		return Result{exchange, exists && strings.Contains(reply.Text(), text)}, nil
	}
	// A list may lose a record to its next page, but not by a request that was refused.
	wasRefused := exchange.Reply.Status >= http.StatusBadRequest || !isAnswer(exchange.Request.URL, exchange.Reply) ||
		refusal.IsError(exchange.Reply)
	took := !exists && (!wasRefused || errorpage.IsNotFound(reply.Status))
	if took {
		record.NoteRemoved()
	}
	return Result{exchange, took}, nil
}

// isAnswer is false for a reply that lacks a record only because of an outage or a lost session.
func isAnswer(address string, reply *endpoint.Response) bool {
	return reply.Status < http.StatusInternalServerError && !monitor.DemandsLogin(address, reply) && !monitor.HasLoginForm(reply)
}
