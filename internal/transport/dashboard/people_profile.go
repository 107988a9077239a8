package dashboard

import (
	"cmp"
	"strings"

	"assay/internal/domain/account/user"
	"assay/internal/platform/lists"
)

const peopleProfilePath = "/settings/profile"

type peopleDevice struct{ user.Device }

// Browser puts the user agent in words. Each list is in order, since agents also name what they resemble.
func (d peopleDevice) Browser() string {
	firstNamed := func(marksAndNames ...string) string {
		for i := 0; i < len(marksAndNames); i += 2 {
			if strings.Contains(d.UserAgent, marksAndNames[i]) {
				return marksAndNames[i+1]
			}
		}
		return ""
	}
	browser := firstNamed("Edg/", "Edge", "Firefox/", "Firefox", "Chrome/", "Chrome", "Safari/", "Safari")
	system := firstNamed("Android", "Android", "iPhone", "iOS", "iPad", "iOS", "Windows", "Windows", "Mac OS",
		"macOS", "CrOS", "ChromeOS", "Linux", "Linux")
	if browser == "" || system == "" {
		return cmp.Or(short(d.UserAgent), "Unknown browser")
	}
	return browser + " on " + system
}

func peopleProfilePage(c *call) (reply, error) {
	devices := lists.Map(c.session.Devices(), func(device user.Device) peopleDevice { return peopleDevice{device} })
	return show("profile", "Your profile", devices), nil
}

func peopleChangePassword(c *call) (reply, error) {
	form := c.request.PostForm
	return done(peopleProfilePath, "password"),
		c.Users.ChangePassword(c.ctx, *c.session, form.Get("current_password"), form.Get("new_password"), signInClient(c))
}

func peopleEndSession(c *call) (reply, error) {
	return done(peopleProfilePath, "session"), c.Users.EndSession(c.ctx, c.caller, c.path("id"))
}
