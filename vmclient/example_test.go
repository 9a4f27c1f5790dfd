package vmclient_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/consul-repro/consul-repro/vmclient"
)

// A server on Docker's default network, and a question to it.
func Example() {
	if err := askForName(); err != nil {
		fmt.Println(err)
	}
	// Output: vm1
}

func askForName() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()

	host, err := vmclient.Start(ctx, vmclient.Options{Hostname: "vm1"})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, host.Terminate(context.Background())) }()

	if err := host.StartAgent(ctx, "server = true\nbootstrap_expect = 1"); err != nil {
		return err
	}
	consul, err := host.Client(vmclient.ClientOptions{})
	if err != nil {
		return err
	}
	// The agent runs, and opens its port a moment later.
	for {
		name, err := consul.Agent().NodeName()
		if err == nil {
			fmt.Println(name)
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}
