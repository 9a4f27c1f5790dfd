//go:build !unix

package docker

import "syscall"

func ownGroup() *syscall.SysProcAttr { return nil }
