package apidesc

import (
	"strings"
	"testing"
)

func TestActionsGiveABodyThatFitsTheFields(t *testing.T) {
	const reply = `{"name": "Order List", "actions": {"POST": {
		"id": {"type": "integer", "required": false, "read_only": true},
		"code": {"type": "string", "required": true, "max_length": 4}, "note": {"type": "string"}, "mail": {"type": "email"},
		"count": {"type": "integer", "min_value": 5}, "due": {"type": "date"}, "paid": {"type": "boolean"},
		"size": {"type": "choice", "choices": [{"value": ""}, {"value": 2, "display_name": "M"}]},
		"days": {"type": "multiple choice", "choices": [{"value": "mon"}]},
		"shop": {"type": "field", "required": true}, "agent": {"type": "field"}, "photo": {"type": "image upload"},
		"to": {"type": "nested object", "children": {"town": {"type": "string"}, "id": {"type": "integer", "read_only": true}}},
		"lines": {"type": "field", "child": {"type": "nested object", "children": {"price": {"type": "decimal"}}}}
	}, "PUT": {"file": {"type": "file upload", "required": true}}}}`
	const want = `{"code":"assa","note":"assay0a1b2c","mail":"assay0a1b2c@assay.invalid","count":5,"due":"2020-01-15","paid":false,` +
		`"size":2,"days":["mon"],"shop":1,"to":{"town":"assay0a1b2c"},"lines":[{"price":1}]}`
	d := Actions([]byte(reply), "http://shop.invalid", "/orders/", "assay0a1b2c")
	if len(d.Operations) != 2 || d.Operations[0].Body != want || !strings.Contains(d.Operations[1].Body, "filename=") {
		t.Errorf("got %+v", d)
	}
}

func TestAnotherReplyToOptionsGivesNothing(t *testing.T) {
	for _, reply := range []string{"", "<p>", "[]", `{"actions": ["POST"]}`, `{"actions": {"POST": 7, "DELETE": {"a": {}}}}`} {
		if d := Actions([]byte(reply), "http://shop.invalid", "/", "assay0a1b2c"); len(d.Operations)+len(d.Skipped) > 0 {
			t.Errorf("%s gave %+v", reply, d)
		}
	}
}
