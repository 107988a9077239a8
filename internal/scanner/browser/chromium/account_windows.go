package chromium

import "syscall"

// attributes is never called, since Windows has no root.
func (*account) attributes() *syscall.SysProcAttr { return nil }
