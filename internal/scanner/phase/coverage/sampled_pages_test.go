package coverage

import "testing"

func TestOnePageLeftOutIsWordedInTheSingular(t *testing.T) {
	const want = "The browser did not trace 2 of 5 pages with scripts. It left out 1 page with the same code and structure as one " +
		"that was chosen, but other data. It left out 1 page beyond this mode's limit."
	if got := sampledPagesMessage(3, 1, 1); got != want {
		t.Errorf("got %q", got)
	}
}
