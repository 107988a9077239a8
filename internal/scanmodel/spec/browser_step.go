package spec

// StepAction is what a step of a login does to its element.
type StepAction string

// The actions.
const (
	StepFill    StepAction = "fill"
	StepSelect  StepAction = "select"
	StepCheck   StepAction = "check"
	StepUncheck StepAction = "uncheck"
	StepClick   StepAction = "click"
	StepEnter   StepAction = "enter"
)

// StepActions lists every action.
var StepActions = []StepAction{StepFill, StepSelect, StepCheck, StepUncheck, StepClick, StepEnter}

// Credential names the part of an Authentication that a step types.
type Credential string

// The credentials. A code is made from the TOTPSecret.
const (
	CredentialUsername Credential = "username"
	CredentialPassword Credential = "password"
	CredentialCode     Credential = "code"
)

// Credentials lists every credential.
var Credentials = []Credential{CredentialUsername, CredentialPassword, CredentialCode}

// MaxBrowserSteps is how many steps a login may have.
const MaxBrowserSteps = 40

// BrowserStep is one thing that a user does to log in.
type BrowserStep struct {
	Action     StepAction `json:"action" enum:"fill,select,check,uncheck,click,enter" doc:"enter presses that key in a field."`
	Selector   string     `json:"selector" doc:"A CSS selector. It also matches inside open shadow roots and same-origin frames."`
	Text       string     `json:"text,omitempty" doc:"Only an element with this label."`
	Credential Credential `json:"credential,omitempty" enum:"username,password,code" doc:"For fill, in place of value."`
	Value      string     `json:"value,omitempty" doc:"For fill: the text. For select: the option's value."`
	Secret     bool       `json:"secret,omitempty" doc:"The value is redacted as a password is."`
	Optional   bool       `json:"optional,omitempty" doc:"The step is skipped if its element is not there."`
}
