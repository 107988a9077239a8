package spec

import "slices"

// Plan is what the instructions ask of a scan. Every sentence is in at least one of its lists.
type Plan struct {
	// Exclusions are scope patterns. They include the paths of LeftOut.
	Exclusions []string
	// Only, unless empty, holds the scope patterns outside which nothing is tested.
	Only []string
	// NotUnderstood holds the sentences that may limit the scan in a way that
	// is not known. While there is one, writes are held.
	NotUnderstood []string
	// LeftOut holds those of them that name paths.
	LeftOut []Omission
	// Focus holds the scope patterns to test first.
	Focus     []string
	TestData  []Datum
	Workflows []Workflow
	// Rules are sentences about what the application must enforce.
	Rules []string
	// Context holds the other sentences, which only agents can use.
	Context []string
}

// Omission is a sentence that was not understood, and the patterns that are excluded for that reason.
type Omission struct {
	Sentence string
	Paths    []string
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

// Pathless gives the sentences that were not understood and for which no path was left out.
func (p Plan) Pathless() []string {
	named := map[string]bool{}
	for _, omission := range p.LeftOut {
		named[omission.Sentence] = true
	}
	return slices.DeleteFunc(slices.Clone(p.NotUnderstood), func(sentence string) bool { return named[sentence] })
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
