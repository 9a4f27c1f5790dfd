// Package scenarios embeds the knowledge base. Each scenario's folder also holds the test that runs it.
package scenarios

import "embed"

// FS holds TOPIC/ID/scenario.yaml for every built-in scenario, and its evidence.yaml.
//
//go:embed */*/*.yaml
var FS embed.FS
