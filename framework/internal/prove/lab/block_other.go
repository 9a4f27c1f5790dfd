//go:build !unix

package lab

import "os/exec"

func endWithChildren(*exec.Cmd) {}
