package evaluation

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

func TestScoresCountWhatTheModelProved(t *testing.T) {
	slow.Test(t)
	script := agenttest.ShopScript()
	delete(script, agent.AccessControl)
	var out strings.Builder
	if err := Run(t.Context(), script.Model(), spec.Quick, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`flawed +6 +2 +0 +0 +\d+ +[1-9]\d+ +\d+\.\ds`, `sound +0 +0 +0 +0 `,
		`missed: logic-other-user GET /api/wishlists/\{id\}`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}

func TestAModelThatNeverAnswersGetsNoScore(t *testing.T) {
	m := &agenttest.Model{Answer: func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{}, &model.Error{Fault: model.Rejected, Reason: "the key is wrong"}
	}}
	var out strings.Builder
	if err := Run(t.Context(), m, spec.Quick, &out); err == nil || !strings.Contains(err.Error(), "the key is wrong") || out.Len() > 0 {
		t.Errorf("got %v and %q", err, &out)
	}
}
