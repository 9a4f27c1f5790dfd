// Package seal holds the script that keeps a container's packets on its own Docker network.
package seal

import _ "embed" // for the script

// Script is run by sh as root, with NET_ADMIN and either iproute2 or busybox. Unless it exits 0, the container is
// not sealed and must not be used. It may be run again. Its arguments are described at its top.
//
//go:embed seal.sh
var Script string
