package vm_test

import (
	"testing"

	"github.com/consul-repro/consul-repro/framework/scenariotest"
)

func TestCore(t *testing.T) {
	t.Parallel()
	scenariotest.RunCore(t, ".")
}
