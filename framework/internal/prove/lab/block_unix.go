//go:build unix

package lab

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes the end of a shell's context end the helm or kubectl that it is waiting for.
func endWithChildren(shell *exec.Cmd) {
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
}
