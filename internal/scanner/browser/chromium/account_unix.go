//go:build unix && !linux

package chromium

import "syscall"

// attributes also drop root's other groups.
func (a *account) attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: a.uid, Gid: a.gid}}
}
