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

// Saw records the pods, the fresh events and the fresh lines, for testing diagnosis. A healthy sample also gets the whole
// log of every container that started with the lab or with the cure, since that is where false alarms come from.
func (l *armLab) Saw(ctx context.Context, seen proof.Sighting) {
	if !l.recording {
		return
	}
	since := seen.Since
	if seen.Healthy && seen.Changed.IsZero() {
		since = seen.Changed
	}
	statuses, _ := l.Statuses(ctx) // a sample is whatever could be had
	events, _ := l.Events(ctx, since)
	lines := slices.Concat(statuses, seen.Evidence, events)
	for _, stream := range l.Logs(seen.Changed) {
		for _, line := range stream.Lines {
			if line.At.After(since) || seen.Healthy && stream.Began.After(seen.Changed) {
				lines = append(lines, result.Evidence{Source: stream.Source(), Text: line.Text})
			}
		}
	}
	if seen.Healthy {
		l.healthy = append(l.healthy, lines...)
	} else {
		l.broken = lines
	}
}

// samples returns the files that `reproduce record` writes.
func samples(labs []proof.LabRemains, masker *mask.Masker) map[string]string {
	var broken, healthy []result.Evidence
	for _, remains := range labs {
		broken, healthy = append(broken, remains.Broken...), append(healthy, remains.Healthy...)
	}
	return map[string]string{"broken.log": masker.Text(shorten(broken)), "healthy.log": masker.Text(shorten(healthy))}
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
