//go:build !linux

package localimage

import "os/exec"

// interruptOnCancel has nothing to do where no image can be built.
func interruptOnCancel(*exec.Cmd) {}
