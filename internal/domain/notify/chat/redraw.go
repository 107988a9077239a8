package chat

import (
	"context"
	"reflect"
)

// redraw updates the message of a pressed button. Slack may take the updates of
// two presses in either order, so each goes on until what it sent is still current.
func (s Service) redraw(ctx context.Context, v admitted) error {
	const mostRounds = 4
	client, err := s.client(ctx, v.caller.AccountID, v.workspace)
	if err != nil {
		return err
	}
	var sent *message
	for range mostRounds {
		current, err := s.redrawn(ctx, v)
		if err != nil || reflect.DeepEqual(current, sent) {
			return err
		}
		_, _, _, err = client.UpdateMessageContext(ctx, v.Press.ChannelID, v.Press.MessageTS, current.options()...)
		switch err = confirmed(ctx, client, err); {
		case isRevoked(err):
			return s.noteRevoked(ctx, v.caller.AccountID, v.workspace)
		case refusalOf(err) != "": // as when the message was deleted; the press has taken effect all the same
			s.Logger.WarnContext(ctx, "a message in Slack could not be updated", "account_id", v.caller.AccountID, "error", err)
			return nil
		case err != nil:
			return s.later(ctx, v.At, err)
		}
		sent = current
	}
	return nil
}

func (s Service) redrawn(ctx context.Context, v admitted) (*message, error) {
	presses, err := s.loadPresses(ctx, v)
	if err != nil {
		return nil, err
	}
	m, err := s.draw(ctx, v.caller, cardOf(v.Press.Value))
	if err != nil {
		return nil, err
	}
	var record []markup
	for _, p := range presses.Value {
		record = append(record, markup(wordings[p.Action].done)+" "+mention(p.UserID)+" "+moment(p.At))
	}
	return m.aside(record...), nil
}
