package gate

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/engine/spec"
)

// request reads "METHOD /path | body | label".
func request(text string) Request {
	parts := strings.Split(text+" |  | ", " | ")
	method, path, _ := strings.Cut(parts[0], " ")
	return Request{Method: method, URL: "http://shop.invalid" + path, Body: []byte(parts[1]), Label: parts[2]}
}

// leastPolicy gives the strictest policy that lets req through, or "never".
func leastPolicy(t *testing.T, req Request) spec.Writes {
	t.Helper()
	for _, writes := range spec.WritePolicies {
		cfg := config("http://shop.invalid")
		cfg.Writes, cfg.Authentication = writes, &spec.Authentication{Type: spec.AuthCookie, Value: "sid=abcdefgh; level=low"}
		if newGate(t, cfg).Refusal(req) == nil {
			return writes
		}
	}
	return "never"
}

func TestWritePolicy(t *testing.T) {
	for want, requests := range map[spec.Writes][]string{
		spec.WritesNone: {
			"GET /", "HEAD /a", "OPTIONS /a", "GET /contact?lang=en |  | Contact us", "GET /settings?tab=2", "GET /checkout", "GET /orders?id=1",
			"GET /search?q=delete+my+account", "GET /find?id=1&Submit=Submit |  | Submit", "GET /deleted-items", "GET /posts/new",
			"GET /blog/how-to-remove-stains-from-a-shirt |  | How to remove stains from a shirt", "GET /list |  | Clear filters",
			"GET /enter?username=a&password=b&Login=Login |  | Login", "GET /?page=../../etc/passwd", "GET /files/..%2f..%2fetc%2fpasswd",
			"GET /a?q=%3Cscript%3E'+OR+1=1", "GET /a?q=x;delete", "GET /graphql?query={books{title}}", "GET /blog/outdoors |  | Blog outline",
			"GET /posts/7/edit |  | Edit", "GET /edit.php?id=7", "GET /changelog?name=a", "GET /user?id=1&name=a",
			"GET /mail/trash |  | Trash", "GET /mail?page=trash", "GET /catalog/offers", "GET /catalog-offers", "GET /search?query=mutation+testing",
		},
		spec.WritesCareful: {
			"POST /search | q=delete", "POST /orders/search | q=1", "POST /login | email=a&password=b | Sign in", "POST /account/login | user=a&password=b",
			"POST /comments | name=a&email=b&message=c | Send", "POST /book | txtName=a&mtxMessage=b&btnSign=Sign+Guestbook | Sign Guestbook",
			`POST /api/stock | {"isbn": "1"}`, "GET /vote?id=1", "GET /a?action=save&x=1", `POST /graphql | {"query": "mutation { addNote(text: 1) { id } }"}`,
			"POST /lookup | id=1&name=a", "POST /item | id=1&Submit=Submit", "POST /posts/7/comments | name=a&text=b", "POST /posts/7 | name=a&comment=b",
			"POST /notes | title=a | Save", "POST /basket/add | id=1&name=a",
			"GET /graphql?query=mutation{addNote(text:1){id}}",
		},
		spec.WritesAll: {
			"GET /post.php?post=7&action=trash", "GET /c.php?action=trashcomment", "GET /db?action=drop", "GET /mail/5/trash", "GET /f?rm=3",
			"GET /a |  | Move to Trash", "POST /a | n=1 | Empty this list", "POST /a | n=1 | 🗑", "GET /a |  | " + Confirmed + " with several more words",
			"POST /users/bulk | ids=1 | usersBulk Delete the given users", "POST /feedback | name=a&email=b&body=c",
			"DELETE /a/1", "PUT /a/1", "PATCH /a/1", "POST /a/1 | _method=DELETE", "GET /a/1?_method=put",
			"GET /a/1/delete", "GET /a/%2564elete/1", "GET /deleteUser?id=1", "GET /deleteuser.php", "GET /a?action=remove&id=1", "GET /a?del=1", "GET /a/7 |  | Delete",
			"POST /book | a=1&btnClear=x", "POST /x.php | create_db=1 | Create / Reset Database", "GET /cache/flush",
			"POST /x | password=a&password2=a", "POST /account/forgot | email=a", "POST /forgot | user=a", "GET /keys/rotate",
			"POST /contact | text=a", "POST /x | email=a&message=b", "GET /x?email=a&subject=b", "POST /x | text=a | Send", "POST /signup | user=a&password=b",
			"POST /checkout | a=1", "GET /x?card_number=1", "GET /x/1 |  | Buy now", "POST /transfer | to=1&amount=1",
			`POST /x/change_member_details.php | {"id": 1, "first_name": "a"}`, "POST /posts/7/edit | a=1", "POST /edituser.php | a=1", "POST /x | a=1 | Save changes",
			"POST /x | a=1&btnUpdate=1", "POST /x | action=rename&a=1", "GET /update?id=1&a=2", "GET /rename?id=1&name=a", "POST /profile | city=a",
			`POST /api/people/7 | {"surname": "a"}`, "POST /x | id=7&title=a", "POST /x | id=7&a=1 | Save", "POST /comments/7/edit | text=a",
			`POST /graphql | {"query": "mutation { updateBook(id: 1) { id } }"}`,
			"POST /x | level=high", "POST /settings | theme=dark", "GET /security.php?filter=on",
			`POST /graphql | [{"query": "mutation Go { deleteUser(id: 1) { id } }"}]`,
		},
		"never": {
			"GET /logout", "GET /user/sign-out.php", "POST /logOff", "GET /%4cogout", "GET /?action=logout", "GET /?logout", "GET /x |  | Log out",
			"GET /form?password_new=a&password_conf=a&Change=Change", `POST /x | {"user": {"newPassword": "a"}}`,
			"POST /x | password=a | Change", "POST /profile | email=a", `PATCH /api/users/2 | {"name": "a", "password": "b"}`,
			"GET /?page=logout.php", "DELETE /session", "GET /x |  | Sign out of your account now",
		},
	} {
		for _, text := range requests {
			if got := leastPolicy(t, request(text)); got != want {
				t.Errorf("%s needs %s, want %s", text, got, want)
			}
		}
	}
}

func TestTheWritePolicyReadsHeadersMultipartAndOriginals(t *testing.T) {
	override := request("GET /a/1")
	override.Header = http.Header{"X-Http-Method-Override": {"delete"}}

	multipart := request("POST /x | --B\r\nContent-Disposition: form-data; name=\"card_number\"\r\n\r\nx\r\n--B--")
	multipart.Header = http.Header{"Content-Type": {"multipart/form-data; boundary=B"}}

	disguised, original := request("GET /a?action=assay1&id=1"), request("GET /a?action=delete&id=1")
	disguised.Original = &original

	for _, req := range []Request{override, multipart, disguised} {
		if got := leastPolicy(t, req); got != spec.WritesAll {
			t.Errorf("%+v needs only %s", req, got)
		}
	}
}
