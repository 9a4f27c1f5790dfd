package scenario_test

import (
	"testing"

	"github.com/consul-repro/consul-repro/framework/scenariotest"
)

func TestCore(t *testing.T) { scenariotest.RunCore(t, ".") }
