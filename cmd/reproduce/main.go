// Command reproduce causes documented failures of Consul on Kubernetes, and proves which fixes work.
package main

import (
	"os"

	"github.com/consul-repro/consul-repro/framework/cli"
	"github.com/consul-repro/consul-repro/scenarios"
)

func main() { os.Exit(cli.Main(scenarios.FS)) }
