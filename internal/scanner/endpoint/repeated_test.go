package endpoint

import (
	"slices"
	"strings"
	"testing"
)

func TestEachMemberOfARepeatedNameIsSetAlone(t *testing.T) {
	form := post(FormType, "r[]=a&&r[]=b&r[]+(2)=c&r[]=d")
	if got := form.Parameters()[2:]; !slices.Equal(got, []Input{{Form, "r[]"}, {Form, "r[] (3)"}, {Form, "r[] (2)"}, {Form, "r[] (4)"}}) {
		t.Errorf("inputs: %v", got)
	}
	last := Input{Form, "r[] (4)"}
	if got := form.Set(last, "x").Body; got != "r[]=a&&r[]=b&r[]+(2)=c&r[]=x" || last.Field() != "r[]" || !last.IsRepeat() {
		t.Errorf("%s, in the field %s", got, last.Field())
	}
	if got := string(form.WithMembers(last, Member{"k", "v"}).Body); got != "r[]=a&&r[]=b&r[]+(2)=c&r[]%5Bk%5D=v" {
		t.Errorf("with members: %s", got)
	}
	parts := post(MultipartType, Submission{{"f", "1", "a.txt"}, {"f", "2", "b.txt"}, {"t", "3", ""}, {"t", "4", ""}}.Multipart())
	got := parts.Set(Input{Multipart, "f (filename) (2)"}, "c.txt").Set(Input{Multipart, "t (2)"}, "5").Body
	if want := (Submission{{"f", "1", "a.txt"}, {"f", "2", "c.txt"}, {"t", "3", ""}, {"t", "5", ""}}).Multipart(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFileNameIsNeverAPath(t *testing.T) {
	in := Input{Multipart, "f (filename)"}
	for probe, want := range map[string]string{
		`a'"<b>;.txt`: `a'"<b>;.txt`, "../../a": "____a", "/a": "_a", `..\a`: "__a", `C:\a`: "__a", "..": "_", "": "_", ".profile": "_profile",
		"%2e%2e%252Fa": "___a", "a／b": "a_b", "a\r\nb: c": "a%0D%0Ab: c",
	} {
		changed := multipartPost.Set(in, probe)
		if got := changed.Value(in); got != want || !strings.Contains(changed.Body, "\r\n\r\ndata\r\n") {
			t.Errorf("%q was sent as %q in %s", probe, got, changed.Body)
		}
	}
}
