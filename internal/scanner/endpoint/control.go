package endpoint

import "strings"

// Control is what a page shows of the form or element that makes a request. It is mostly zero for a link or a call.
type Control struct {
	// Form is set for a submission, and Page is then where the form stands.
	Form bool   `json:"form,omitempty"`
	Page string `json:"page,omitempty"`
	// Scripted is set when the label is that of a control which the browser is about to work.
	Scripted bool `json:"scripted,omitempty"`
	// Button is set when a script sends it because a button was pressed.
	Button bool `json:"button,omitempty"`
	// Fillable is set when the form has a field to type in or choose from.
	Fillable bool `json:"fillable,omitempty"`
	// Prefilled is set when the page put text in one of its text fields.
	Prefilled bool `json:"prefilled,omitempty"`
	// Asks is set when a form whose button moves on only asks for answers: it has an empty field or an open choice,
	// and no content of its own, password or upload, and its page has little else and speaks of nothing at stake.
	Asks bool `json:"asks,omitempty"`
	// LeadsOn is set for a step whose reply was seen to be the form of another.
	LeadsOn bool `json:"leads_on,omitempty"`
	// Rows is set when its checkboxes select records, as those of a list's bulk actions do.
	Rows bool `json:"rows,omitempty"`
	// Search is set when its markup declares a search.
	Search bool `json:"search,omitempty"`
	// Login is set when its markup, or the scan's own login, shows it to be a step of logging in.
	Login bool `json:"login,omitempty"`
	// Registers is set when it opens an account.
	Registers bool `json:"registers,omitempty"`
	// KeepsLogin is set for a profile that is sent with no new password, and with placeholders for the user's own name and address.
	KeepsLogin bool `json:"keeps_login,omitempty"`
	// Editor is set when its page turned out to be an editor.
	Editor bool `json:"editor,omitempty"`
	// Token is set when the address holds one of the page's anti-forgery tokens, under whatever name.
	Token bool `json:"token,omitempty"`
	// NeedsLogin is set for an operation whose description says that it requires credentials.
	NeedsLogin bool `json:"needs_login,omitempty"`
	// Embedded is set for what the page loads by itself, such as a style sheet.
	Embedded bool `json:"embedded,omitempty"`
}

// Unique follows the marker in a value that an application takes only once, such as the name of a new account.
// The gate puts fresh letters in its place.
const Unique = "zzzzzz"

// Confirmed stands in a Label to say that the page asks its user before it sends the request.
const Confirmed = "AskedToConfirm"

// WithoutConfirmation gives a Label as the page shows it.
func WithoutConfirmation(label string) string { return strings.ReplaceAll(label, Confirmed, "") }
