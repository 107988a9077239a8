package provider_test

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/model"
)

// thinker thinks and calls a tool in every turn. It notes which of the turns that it got back still had their thinking.
func thinker(t *testing.T, s service) (c *connection, withThinking *[]bool) {
	withThinking = new([]bool)
	return s.connect(t, s.handler(func(request model.Request) (model.Reply, error) {
		*withThinking = nil
		for i := 1; i < len(request.Messages); i += 2 {
			*withThinking = append(*withThinking, request.Messages[i].Thinking != nil)
		}
		return model.Reply{Message: model.Message{Thinking: []byte(`"hm"`), Calls: []model.Call{call("", "send", `{"why": "<b>"}`)}}}, nil
	})), withThinking
}

func TestThinkingIsLeftOutOnceWhatCameBeforeItHasChanged(t *testing.T) {
	for name, each := range map[string]struct {
		change func(*model.Request)
		want   []bool
	}{
		"nothing":        {func(*model.Request) {}, []bool{true, true, true, true}},
		"oldest turn":    {func(r *model.Request) { r.Messages = slices.Delete(r.Messages, 1, 3) }, []bool{false, false, true}},
		"task":           {func(r *model.Request) { r.Messages[0].Text += " Trimmed." }, []bool{false, false, false, true}},
		"second result":  {func(r *model.Request) { r.Messages[4].Results[0].Text = "cut" }, []bool{true, true, false, true}},
		"tools":          {func(r *model.Request) { r.Tools = r.Tools[:1] }, []bool{false, false, false, true}},
		"system":         {func(r *model.Request) { r.System = "Another." }, []bool{false, false, false, true}},
		"latest message": {func(r *model.Request) { r.Messages[6].Text = "Write less." }, []bool{true, true, true, true}},
	} {
		for _, s := range []service{anthropicService, bedrockService} {
			t.Run(name+"/"+s.provider, func(t *testing.T) {
				c, withThinking := thinker(t, s)
				request := opening()
				for range 3 {
					request = continued(t, request, c.reply(request))
				}
				each.change(&request)
				c.reply(continued(t, request, c.reply(request)))
				equal(t, *withThinking, each.want)
				equal(t, len(c.requests()), 5) // none was rejected
			})
		}
	}
}

func TestARejectedSignatureCostsOnlyTheThinking(t *testing.T) {
	for _, s := range []service{anthropicService, bedrockService} {
		c, withThinking := thinker(t, s)
		request := continued(t, opening(), c.reply(opening()))
		request.Messages[1].Thinking = []byte(strings.Replace(string(request.Messages[1].Thinking), `"signature":"`, `"signature":"0`, 1))
		equal(t, c.reply(request).Stop, model.ToolUse)
		equal(t, *withThinking, []bool{false})
		equal(t, len(c.requests()), 3)
	}
}

func TestOpenAIsReasoningOutlastsTrimming(t *testing.T) {
	c, withThinking := thinker(t, responsesService)
	request := opening()
	for range 2 {
		request = continued(t, request, c.reply(request))
	}
	request.Messages = slices.Delete(request.Messages, 1, 3)
	c.reply(request)
	equal(t, *withThinking, []bool{true})
}
