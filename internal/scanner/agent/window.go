package agent

import (
	"strings"

	"assay/internal/platform/model"
)

const (
	// largestWindow is about 60,000 tokens.
	largestWindow = 200 << 10
	// leastMessages are the task, and the latest turn with its results.
	leastMessages = 3

	trimmedNote = "\n\nYour earliest turns have been left out, to save room. What you proposed in them still stands."
)

func sizeOf(messages []model.Message) int {
	size := 0
	for _, m := range messages {
		size += len(m.Text) + len(m.Thinking)
		for _, call := range m.Calls {
			size += len(call.ID) + len(call.Name) + len(call.Input)
		}
		for _, result := range m.Results {
			size += len(result.CallID) + len(result.Text)
		}
	}
	return size
}

// trim drops the oldest turns, each with its results. It makes room for several
// more, since every change to the beginning voids the provider's cache.
func (r *run) trim(window int) (dropped int) {
	if sizeOf(r.Messages) <= window {
		return 0
	}
	task, rest := r.Messages[0], r.Messages[1:]
	for len(rest) >= leastMessages && len(task.Text)+sizeOf(rest) > window*2/3 {
		rest, dropped = rest[2:], dropped+1
	}
	if dropped > 0 && !strings.Contains(task.Text, trimmedNote) {
		task.Text += trimmedNote
	}
	r.Messages = append([]model.Message{task}, rest...)
	return dropped
}

// clip cuts text to about limit bytes, and says so.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ToValidUTF8(text[:limit], "") + "\n[cut off]"
}
