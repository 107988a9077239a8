package signin

import (
	"net/http"
	"testing"

	"assay/internal/scanner/endpoint"
)

func TestOnlyAControlThatEndsTheVisitorsSessionIsALogout(t *testing.T) {
	form := func(action, inside string) string {
		return `<form method="post" action="` + action + `">` + inside + `</form>`
	}
	for markup, want := range map[string]bool{
		`<a href="/bye">Log out (ann)</a>`:                                                        true,
		`<a href="/index.php?action=logout"><img></a>`:                                            true,
		form("/users/sign_out", "<button>Leave</button>"):                                         true,
		form("/session", "<button>→ Sign out</button>"):                                           true,
		form("/session", "<button>Sign out everywhere</button>"):                                  false,
		form("/timesheets/sign-off", "<button>Sign off</button>"):                                 false,
		form("/tools", "<button>Sign out and delete</button>"):                                    false,
		form("/tools/7/sign-out", "<button>Sign out</button>"):                                    false,
		form("/tools", `<input type="hidden" name="tool_id" value="7"><button>Sign out</button>`): false,
	} {
		page := &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(markup)}
		if _, found := LogoutOn("http://site.invalid/", page); found != want {
			t.Errorf("%s: %v", markup, found)
		}
	}
}
