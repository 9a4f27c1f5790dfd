package proof_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/shared/step"
)

// A look is written as the answers to healthy and to symptom: y, n or ? for an error.
const (
	well = "yn"
	sick = "ny"
)

// dice answers the checks at random, in runs of random length, and remembers what it said in each phase.
type dice struct {
	random *rand.Rand
	now    string
	left   int
	looks  map[string][]look
	landed map[string]string
}

type look struct {
	at      time.Time
	answers string
}

func (d *dice) answer(l *lab, script string) (step.Output, error) {
	time.Sleep(time.Duration(d.random.IntN(300)) * time.Millisecond)
	phase, answer := l.phase(), byte('y')
	switch script {
	case "healthy":
		if d.left--; d.left < 0 {
			states := []string{well, well, well, well, well, sick, sick, sick, "yy", "nn", "?n", "?y", "y?", "n?", "??"}
			d.now, d.left = states[d.random.IntN(len(states))], d.random.IntN(25)
		}
		d.looks[phase], answer = append(d.looks[phase], look{time.Now(), d.now}), d.now[0]
	case "symptom":
		answer = d.now[1]
	case "landed":
		answer = "nnnnnny?"[d.random.IntN(8)]
		d.landed[phase] += string(answer)
	case "fault":
		d.landed[phase] += "!"
	}
	if answer == '?' {
		return step.Output{}, errAPI
	}
	return step.Output{Code: map[byte]int{'n': 1}[answer]}, nil
}

func (d *dice) endedIn(phase, answers string) bool { return held(d.looks[phase], answers) }

func (d *dice) wentThrough(phase, answers string) bool {
	for i := range d.looks[phase] {
		if held(d.looks[phase][:i+1], answers) {
			return true
		}
	}
	return false
}

// held reports whether the last looks all began with the answers, over at least the hold time.
func held(looks []look, answers string) bool {
	for _, earlier := range slices.Backward(looks) {
		if !strings.HasPrefix(earlier.answers, answers) {
			return false
		}
		if looks[len(looks)-1].at.Sub(earlier.at) >= 5*time.Second {
			return true
		}
	}
	return false
}

// faultLanded reports whether landed said no just before the fault, and yes in the end.
func (d *dice) faultLanded(phase string) bool {
	said := []byte(d.landed[phase])
	fault := slices.Index(said, '!')
	return fault > 0 && said[fault-1] == 'n' && said[len(said)-1] == 'y'
}

func TestEveryConclusionIsBorneOutByTheObservations(t *testing.T) {
	ask := func(script string) string { return "[command: {node: control-plane, run: " + script + "}]" }
	seen := map[string]int{}
	for seed := range uint64(1000) {
		d := &dice{random: rand.New(rand.NewPCG(seed, 0)), looks: map[string][]look{}, landed: map[string]string{}}
		claim := []result.Outcome{result.Fix, result.Workaround, result.NoEffect}[seed%3]
		chart, expected := affected, result.Reproduced
		if seed%5 == 0 {
			chart, expected = fixed, result.NotAffected
		}
		end := trial{chart: chart, world: &world{script: d.answer}, keys: remedies(remedy(string(claim), "remedy")).with(keys{
			"trigger": "[]", "healthy": ask("healthy"), "symptom": ask("symptom"),
			"fault": "{kind: event, do: " + do("fault") + ", landed: " + ask("landed") + "}",
		})}.run(t)

		observed := end.Remedies[0].Observed
		grounds := d.endedIn("control", well) && d.faultLanded("fault")
		// A victim that heals late is asked only for its health.
		cured := d.wentThrough("remedy: r1", well) && d.endedIn("remedy: r1", "y") && d.faultLanded("confirm: r1")
		for conclusion, borneOut := range map[string]bool{
			"reproduced":   grounds && d.endedIn("observe", sick),
			"not-affected": grounds && d.endedIn("observe", well),
			"fix":          cured && d.endedIn("confirm: r1", well),
			"workaround":   cured && d.endedIn("confirm: r1", sick),
			"no-effect":    d.endedIn("remedy: r1", sick),
			"skipped":      end.Verdict != result.Reproduced,
			"exit 0":       end.Verdict == expected && (observed == claim || expected == result.NotAffected),
			"exit 1":       end.Verdict != expected || observed != claim && expected == result.Reproduced,
		} {
			if conclusion == string(end.Verdict) || conclusion == string(observed) || conclusion == fmt.Sprint("exit ", end.ExitCode()) {
				if seen[conclusion]++; !borneOut {
					t.Fatalf("seed %d: %s is not borne out\n%s", seed, conclusion, end)
				}
			}
		}
	}
	if len(seen) != 8 {
		t.Errorf("the seeds do not reach every conclusion: %v", seen)
	}
	t.Log(seen)
}
