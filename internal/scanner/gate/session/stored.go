package session

// Stored is one entry of an origin's storage in the browser.
type Stored struct {
	Origin string `json:"origin"`
	// PerTab marks sessionStorage; the rest is localStorage.
	PerTab bool   `json:"per_tab,omitempty"`
	Key    string `json:"key"`
	Value  string `json:"value"`
}
