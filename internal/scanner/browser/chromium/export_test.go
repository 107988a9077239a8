package chromium

import "os"

// Process gives the running Chromium, or nil.
func (b *Browser) Process() *os.Process {
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.process == nil {
		return nil
	}
	return b.process.browser.Process()
}
