package diff

import (
	"net/http"
	"testing"

	"assay/internal/scanner/endpoint"
)

func page(status int, body string) *endpoint.Response {
	return &endpoint.Response{Status: status, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)}
}

func TestSameReply(t *testing.T) {
	first, second := page(200, "<p>No such page</p><i>at 10:01</i>"), page(200, "<p>No such page</p><i>at 10:02</i>")
	noise := NoiseBetween(ContentOf(first), ContentOf(second))
	controls := Controls{WordsOf(first, nil), WordsOf(second, nil)}
	for name, c := range map[string]struct {
		reply   *endpoint.Response
		differs bool
	}{
		"a later time":   {page(200, "<p>No such page</p><i>at 11:30</i>"), false},
		"an echo":        {page(200, "<p>No such page</p>admin<i>at 11:30</i>"), false},
		"other text":     {page(200, "<p>Welcome back</p><i>at 11:30</i>"), true},
		"another status": {page(403, "<p>No such page</p><i>at 11:30</i>"), true},
	} {
		if added := ContentOf(c.reply, "admin").Minus(ContentOf(first)).Without(noise); (len(added) > 0) != c.differs {
			t.Errorf("%s: the content adds %v", name, added)
		}
		if controls.StandsOut(WordsOf(c.reply, []string{"admin"})) != c.differs {
			t.Errorf("%s: by its words, differs is not %t", name, c.differs)
		}
	}
}
