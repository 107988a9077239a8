package chromium

import "os"

// Process gives the running Chromium, or nil.
func (b *Browser) Process() *os.Process {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.process == nil {
		return nil
	}
	return b.process.browser.Process()
}
