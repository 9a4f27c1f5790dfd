package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

func TestTimelineHasALaneForEachArm(t *testing.T) {
	for want, phases := range map[string][]result.Phase{
		":0+10 untreated:20+80 Restart:10+30,40+10": {
			{Seconds: 1}, {Arm: "untreated", Start: 2, Seconds: 8}, {Arm: "Restart", Start: 1, Seconds: 3}, {Arm: "Restart", Start: 4, Seconds: 1},
		},
		// The first release had one lab at a time, and stored no start.
		":0+25,25+75": {{Seconds: 1}, {Seconds: 3}},
	} {
		var lanes []string
		for _, lane := range timeline(phases) {
			var bars []string
			for _, bar := range lane.Phases {
				bars = append(bars, fmt.Sprintf("%.0f+%.0f", bar.Left, bar.Width))
			}
			lanes = append(lanes, lane.Arm+":"+strings.Join(bars, ","))
		}
		if have := strings.Join(lanes, " "); have != want {
			t.Errorf("have %s, want %s", have, want)
		}
	}
}
