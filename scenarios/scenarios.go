// Package scenarios embeds the knowledge base. Each topic's folder also holds the test that runs its scenarios.
package scenarios

import "embed"

// FS holds TOPIC/ID/scenario.yaml for every built-in scenario.
//
//go:embed */*/scenario.yaml
var FS embed.FS
