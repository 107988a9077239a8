package lexicon

// The concepts that warn wherever they stand in a request, since even a GET that says them may act.
const (
	Delete     Concept = "delete"
	Reset      Concept = "reset"
	Pay        Concept = "pay"
	Mail       Concept = "mail"
	Credential Concept = "credential"
	// Act is any other verb that changes a record or a system, such as approve or deploy.
	Act    Concept = "act"
	LogOut Concept = "log_out"
)

// The concepts that warn only in some places.
const (
	// Change verbs act when a request names what they act on.
	Change Concept = "change"
	// Dispose words are a page's name in a link, as archive is, but an action after a record's id.
	Dispose Concept = "dispose"
	// Sensitive nouns name a page that is safe to read, but not to submit.
	Sensitive Concept = "sensitive"
	// SensitiveField names a field that only a payment or a mail has.
	SensitiveField Concept = "sensitive_field"
	// Commitment names what an answer may settle for good, such as a plan, a vote, a booking or a way to log in.
	Commitment Concept = "commitment"
	// Decision names a field that decides about a record, beside which a comment is only a reason.
	Decision Concept = "decision"
	// Letter names a field that, beside an address, makes a mail.
	Letter Concept = "letter"
	// Switch is the value that turns a setting on or off.
	Switch Concept = "switch"
	// LayoutField names a field that chooses how lists look, and Layout is such a choice.
	LayoutField Concept = "layout_field"
	Layout      Concept = "layout"
	// Edit and New open an editor, and Lock is what an editor's markup calls its hold on a record.
	Edit Concept = "edit"
	New  Concept = "new"
	Lock Concept = "lock"
	// Irreversible is how a page warns of what a control does, in words or by the name of its icon.
	Irreversible Concept = "irreversible"
)

// The concepts that mark a request as harmless.
const (
	// Search verbs may be followed by any object, and those of SearchLast preceded by one.
	Search     Concept = "search"
	SearchLast Concept = "search_last"
	// SearchField names the field of a search.
	SearchField Concept = "search_field"
	// View and ViewLast are the same for verbs that show something.
	View     Concept = "view"
	ViewLast Concept = "view_last"
	// Retrieve verbs do nothing but show a record. Getter verbs say so only in the name of a call.
	Retrieve Concept = "retrieve"
	Getter   Concept = "getter"
	// Add needs a Content noun as its object. Remark says both at once, as reply does.
	Add     Concept = "add"
	Content Concept = "content"
	Remark  Concept = "remark"
	// Parent names what takes comments.
	Parent Concept = "parent"
	// Publish marks the word of Act that many sites use for posting a comment.
	Publish Concept = "publish"
	// Advance says only that a wizard moves on. WizardName marks the words of Change and Dispose that also name one, in a path.
	Advance    Concept = "advance"
	WizardName Concept = "wizard_name"
	// Submit says only that a form is sent.
	Submit Concept = "submit"
	// Save marks those of its words that also overwrite.
	Save  Concept = "save"
	LogIn Concept = "log_in"
	// Fold is how a script names what opens or closes a part of the page.
	Fold Concept = "fold"
	// Dismiss is the whole label of a link back, or to an unfiltered list.
	Dismiss Concept = "dismiss"
)

// The concepts that say what a word or a field is.
const (
	// Filler words add nothing to a label or a name: articles, and the endings of scripts.
	Filler      Concept = "filler"
	Conjunction Concept = "conjunction"
	// ActionField and PageField name the fields whose value selects what a request does, or shows.
	ActionField Concept = "action_field"
	PageField   Concept = "page_field"
	MethodField Concept = "method_field"
	// TextField names a field that takes free text.
	TextField  Concept = "text_field"
	Identifier Concept = "identifier"
	// Reference names a field whose value may look random and be no token, such as a version or a cursor.
	Reference Concept = "reference"
	Token     Concept = "token"
	Password  Concept = "password"
	Secret    Concept = "secret"
	Email     Concept = "email"
	// Another marks a field as a further password or address: the new one, or its repetition.
	Another  Concept = "another"
	Account  Concept = "account"
	User     Concept = "user"
	Register Concept = "register"
	Recover  Concept = "recover"
	Session  Concept = "session"
)
