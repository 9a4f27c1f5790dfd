//go:build unix

package kindprocess

import (
	"os"
	"syscall"
)

// ownGroup keeps the terminal's Ctrl-C from the child, and lets the child end together with its docker commands.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killOwnGroup() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}
