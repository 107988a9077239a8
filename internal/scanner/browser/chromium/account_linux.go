package chromium

import "syscall"

// attributes also drop root's other groups, and end the process with its parent.
func (a *account) attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: a.uid, Gid: a.gid}, Pdeathsig: syscall.SIGKILL}
}
