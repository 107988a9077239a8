package instructions

// Plan is what the instructions ask of a scan. Every sentence is in at least one of its lists.
type Plan struct {
	// Exclusions are scope patterns.
	Exclusions []string
	// NotUnderstood holds sentences that look like exclusions but name no path.
	NotUnderstood []string
	// Focus holds the scope patterns to test first.
	Focus     []string
	TestData  []Datum
	Workflows []Workflow
	// Rules are sentences about what the application must enforce.
	Rules []string
	// Context holds the other sentences, which only agents can use.
	Context []string
}

// Datum is a value to use for the inputs that its name fits.
type Datum struct {
	// Name is in the user's words, such as "order id".
	Name  string
	Value string
	// Secret is set for a password, a token or a key. No model and no reply of the service shows its value.
	Secret bool
}

// Workflow is a series of steps in the user's words.
type Workflow struct {
	Name  string
	Steps []string
}

// Secrets gives the values of the secret data, for a redactor.
func (p Plan) Secrets() []string {
	var secrets []string
	for _, datum := range p.TestData {
		if datum.Secret {
			secrets = append(secrets, datum.Value)
		}
	}
	return secrets
}
