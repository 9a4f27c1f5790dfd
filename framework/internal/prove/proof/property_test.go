package proof_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// drawnRemedy is a remedy whose true effect the scenario does not know, since its claim is drawn apart.
type drawnRemedy struct {
	claim, effect result.Outcome
	delay         time.Duration
	script        string
}

// drawn is one random world, with a scenario about it.
type drawn struct {
	truth
	shape, chart string
	remedies     []drawnRemedy
	// gapIn is the arm that stands still for a while, if any.
	gapIn, gapPhase string
	slow            bool
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func draw(random *rand.Rand) drawn {
	// Each of these is 0 more often than not.
	rarely := func(least, most int) time.Duration {
		return pick(random, 0, 0, 0, time.Duration(least+random.IntN(most-least))*time.Second)
	}
	d := drawn{
		truth: truth{onset: rarely(1, 35), endsAfter: rarely(10, 200)},
		shape: pick(random, slices.Sorted(maps.Keys(faultShapes))...), chart: pick(random, affected, affected, affected, affected, fixed),
		slow: random.IntN(4) == 0,
	}
	if random.IntN(8) == 0 {
		d.noise = time.Duration(12+random.IntN(25)) * time.Second
	}
	if random.IntN(8) == 0 {
		d.gapIn, d.gapPhase = pick(random, "r1", result.Untreated), pick(random, "observe", "remedy", "confirm", "persist")
	}
	outcomes := []result.Outcome{result.Fix, result.Workaround, result.NoEffect}
	for range 1 + random.IntN(3) {
		r := drawnRemedy{effect: pick(random, outcomes...), delay: rarely(1, 140), script: "nothing"}
		r.claim = pick(random, r.effect, pick(random, outcomes...))
		switch r.effect {
		case result.Fix:
			r.script = fmt.Sprint("mend@", r.delay)
		case result.Workaround:
			// It lasts until the pods are recreated or the fault repeated, or it wears off by itself.
			r.script = pick(random, fmt.Sprint("restart@", r.delay), fmt.Sprint("mend@", r.delay, " unmend@", r.delay+40*time.Second))
		}
		d.remedies = append(d.remedies, r)
	}
	return d
}

func (d drawn) run(t *testing.T, room int) ended {
	var each []string
	for _, r := range d.remedies {
		each = append(each, remedy(string(r.claim), r.script))
	}
	w := &world{truth: d.truth, room: room, onPhase: func(l *lab) {
		if l.arm == d.gapIn && l.phase == d.gapPhase {
			l.freezeAtNextLook = 40 * time.Second
		}
	}}
	if d.slow {
		w.slowness = func() time.Duration {
			return time.Duration(time.Now().UnixMilli()%5)*500*time.Millisecond + 301*time.Millisecond
		}
	}
	return trial{chart: d.chart, world: w, keys: faultShapes[d.shape].with(remedies(each...))}.run(t)
}

// falsehood returns what a trial says that is not true of its world, or "".
func (d drawn) falsehood(end ended) string {
	if end.Verdict == result.Reproduced && d.chart == fixed || end.Verdict == result.NotAffected && d.chart == affected {
		return "the verdict"
	}
	for i, r := range d.remedies {
		switch observed := end.Remedies[i].Observed; {
		case observed == result.InconclusiveOutcome || observed == result.Skipped || observed == r.effect:
		case observed == result.NoEffect && r.delay > end.Window:
			// "No effect within the window" is true.
		default:
			return "the outcome of " + end.Remedies[i].Name
		}
	}
	return ""
}

// plain reports a world in which nothing stands in the way of an answer, and every cure comes within its window.
func (d drawn) plain() bool {
	return d.endsAfter == 0 && d.noise == 0 && d.gapIn == "" && !slices.ContainsFunc(d.remedies, func(r drawnRemedy) bool {
		return r.effect != result.NoEffect && !r.claim.Helps() && r.delay > 40*time.Second
	})
}

func TestOutcomesAgreeWithTheHiddenTruth(t *testing.T) {
	seeds := uint64(600)
	if testing.Short() {
		seeds = 100
	}
	seen := map[string]int{}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		d := draw(random)
		// Each world is tried side by side, and with little room: what is plain must come out the same.
		for _, room := range []int{0, 1 + random.IntN(2)} {
			end := d.run(t, room)
			if wrong := d.falsehood(end); wrong != "" {
				t.Fatalf("seed %d, room %d: %s is false of %+v\n%s", seed, room, wrong, d, end)
			}
			if d.plain() && end.Verdict != end.expected {
				t.Fatalf("seed %d, room %d: no verdict on %+v\n%s", seed, room, d, end)
			}
			seen[string(end.Verdict)]++
			for i, r := range end.Remedies {
				if seen["remedy "+string(r.Observed)]++; d.plain() && d.chart == affected && r.Observed != d.remedies[i].effect {
					t.Fatalf("seed %d, room %d: %s was not found out in %+v\n%s", seed, room, r.Name, d, end)
				}
			}
		}
	}
	if len(seen) != 8 {
		t.Errorf("the seeds do not reach every conclusion: %v", seen)
	}
	t.Log(seen)
}
