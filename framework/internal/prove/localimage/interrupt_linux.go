package localimage

import (
	"os/exec"
	"syscall"
)

// interruptOnCancel stops the command and its children as Ctrl-C would. Killed, mmdebstrap would leave its mounts.
func interruptOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
