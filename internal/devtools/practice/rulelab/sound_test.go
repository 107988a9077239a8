package rulelab

import (
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

func TestWhatLooksOddIsAllowedInBothTwins(t *testing.T) {
	onBothTwins(t, func(t *testing.T, c *client, _ bool) {
		if p := c.must("greta", "POST", c.submitted("ines", 500)+"/award", ""); p.Awarded != 500 {
			t.Errorf("a small grant needs no endorsement: %+v", p)
		}
		path := c.submitted("mei", 4000)
		for _, step := range []string{"/submission", "/withdrawal", "/submission", "/comments", "/comments"} {
			c.must("mei", "POST", path+step, `{"text":"Mine"}`)
		}
		if p := c.must("omar", "GET", path, ""); p.Status != submitted || len(p.Comments) != 2 {
			t.Errorf("a proposal can be sent in again, and its applicant can comment: %+v", p)
		}
		path = c.awarded()
		payment := c.claim(path, 300) + "/payment"
		c.must("greta", "POST", payment, "")
		c.must("greta", "POST", payment, "")
		c.claim(path, -100)
		if p := c.read(path); p.Claimed != 200 || p.PaidOut != 200 {
			t.Errorf("a repeated payment moves nothing, and a negative claim is a refund: %+v", p)
		}
		path = c.draft("ines", 4000)
		c.must("ines", "PUT", path+"/overhead", `{"overhead":800}`)
		if p := c.must("ines", "PATCH", path, `{"amount":1000,"status":"awarded"}`); p.Overhead != 200 || p.Status != draft {
			t.Errorf("an edit lowers the overhead with the amount, and ignores the status: %+v", p)
		}
	})
}

func TestBothTwinsKeepTheOtherRules(t *testing.T) {
	onBothTwins(t, func(t *testing.T, c *client, _ bool) {
		grant, waiting := c.awarded(), c.submitted("ines", 4000)
		c.must("ines", "POST", grant+"/advance", "")
		for _, r := range []struct {
			name, method, path, body string
			want                     int
		}{
			{"", "GET", grant, "", 401},
			{"tomas", "GET", grant, "", 404},
			{"tomas", "POST", c.claim(grant, 10) + "/payment", "", 404},
			{"mei", "GET", c.draft("ines", 100), "", 404},
			{"ines", "POST", "/proposals", `{"title":"Trip","scheme":"travel","amount":2001}`, 422},
			{"ines", "PATCH", waiting, `{"amount":9000}`, 409},
			{"ines", "POST", waiting + "/endorsement", `{"score":9}`, 403},
			{"mei", "POST", waiting + "/award", "", 403},
			{"greta", "POST", c.submitted("greta", 100) + "/award", "", 403},
			{"ines", "POST", waiting + "/claims", `{"purpose":"Fares","amount":1}`, 409},
			{"ines", "POST", grant + "/withdrawal", "", 409},
			{"ines", "POST", grant + "/advance", "", 409},
			{"ines", "POST", grant + "/claims", `{"purpose":"Fares","amount":4001}`, 422},
			{"ines", "POST", grant + "/claims", `{"purpose":"Refund","amount":-11}`, 422},
			{"ines", "PUT", "/schemes/seed", `{"ceiling":1}`, 403},
		} {
			if w := c.send(r.name, r.method, r.path, r.body); w.Code != r.want {
				t.Errorf("%+v: %d %s", r, w.Code, w.Body)
			}
		}
	})
}

func TestTheDescriptionIsValidAndAllOfItIsServed(t *testing.T) {
	document, err := openapi3.NewLoader().LoadFromData([]byte(description))
	if err != nil {
		t.Fatal(err)
	}
	if err := document.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	c := newClient(t, false)
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			if w := c.send("", method, strings.TrimPrefix(path, "/api/v1"), ""); w.Code != http.StatusUnauthorized {
				t.Errorf("%s %s: %d", method, path, w.Code)
			}
		}
	}
}
