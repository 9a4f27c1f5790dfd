//go:build !unix

package kindprocess

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return nil }

func killOwnGroup() { os.Exit(1) }
