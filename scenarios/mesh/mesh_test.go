package mesh_test

import (
	"testing"

	"github.com/consul-repro/consul-repro/framework/scenariotest"
)

func TestOthers(t *testing.T) {
	t.Parallel()
	scenariotest.RunOthers(t, ".")
}
