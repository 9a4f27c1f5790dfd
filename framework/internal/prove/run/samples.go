package run

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/prove/proof"
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// recorder keeps what a lab printed while it was broken and while it was healthy, for testing diagnosis.
type recorder struct{ broken, healthy []result.Evidence }

// saw records the pods, the fresh events and the fresh lines. A healthy sample also gets the whole log of every
// container that started with the lab or with the cure, since start-ups and upgrades are where false alarms come from.
func (r *recorder) saw(ctx context.Context, opened proof.Lab, seen proof.Sighting) {
	lab := opened.(openLab)
	since := seen.Since
	if seen.Healthy && seen.Changed.IsZero() {
		since = seen.Changed
	}
	statuses, _ := lab.Statuses(ctx) // a sample is whatever could be had
	events, _ := lab.Events(ctx, since)
	lines := slices.Concat(statuses, seen.Evidence, events)
	for _, stream := range lab.Logs(seen.Changed) {
		for _, line := range stream.Lines {
			if line.At.After(since) || seen.Healthy && stream.Began.After(seen.Changed) {
				lines = append(lines, result.Evidence{Source: stream.Source(), Text: line.Text})
			}
		}
	}
	if seen.Healthy {
		r.healthy = append(r.healthy, lines...)
	} else {
		r.broken = lines
	}
}

func (r *recorder) files(masker *mask.Masker) map[string]string {
	return map[string]string{"broken.log": masker.Text(shorten(r.broken)), "healthy.log": masker.Text(shorten(r.healthy))}
}

var (
	// notable lines tell of trouble, or of its end. The rest of a log is banners and routine.
	notable = regexp.MustCompile(`(?i)err|warn|fail|unable|denied|refus|suspect|timeout|retry|bootstrap|leader|login|complete|success|check to|kill`)
	varying = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}|-[a-z0-9]{5,10}(-[a-z0-9]{5})?\b|\d+`)
)

// shorten keeps three lines of each kind, which is enough for a signature that must repeat.
func shorten(lines []result.Evidence) string {
	var text strings.Builder
	seen := map[string]int{}
	for _, line := range lines {
		fromLog := strings.HasPrefix(line.Source, "pod/") || strings.HasPrefix(line.Source, "host/") || strings.HasPrefix(line.Source, "event ")
		if fromLog && !notable.MatchString(line.Text) {
			continue
		}
		kind := varying.ReplaceAllString(line.Text, "")
		if !fromLog {
			kind = line.Source + kind
		}
		if seen[kind]++; seen[kind] <= 3 {
			text.WriteString("[" + line.Source + "] " + strings.ToValidUTF8(line.Text[:min(len(line.Text), 700)], "") + "\n")
		}
	}
	return text.String()
}
