//go:build unix

package docker

import "syscall"

// ownGroup keeps a command from the terminal's Ctrl-C, which would otherwise kill the commands that clean up after it.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
