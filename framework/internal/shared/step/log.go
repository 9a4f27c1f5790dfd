package step

import (
	"context"
	"errors"
	"fmt"
)

// Log looks for a line in logs.
type Log struct {
	Pods      Pods   `yaml:"pods" help:"The pods whose logs are read, with their init containers and earlier restarts."`
	Container string `yaml:"container" help:"Read only this container."`
	Host      string `yaml:"host" check:"host" help:"The host whose agent's log is read."`
	Signature string `yaml:"signature" check:"required,signature" help:"What the line must match."`
	Times     int    `yaml:"times" help:"How many lines must match, for one that a normal start prints too. The default is 1."`
	Absent    bool   `yaml:"absent" help:"Pass when the logs exist and no fresh line matches."`
}

// Help implements Kind.
func (*Log) Help() string { return "Passes on a fresh log line." }

// Validate requires one source.
func (l *Log) Validate() error {
	switch {
	case count(l.Pods != "", l.Host != "") != 1:
		return errors.New("give exactly one of pods and host")
	case l.Absent && l.Times != 0:
		return errors.New("give times or absent, not both")
	}
	return nil
}

func (l *Log) selects(env *Env, stream Stream) bool {
	if l.Host != "" {
		return stream.Host == l.Host
	}
	namespace, selector, _ := l.Pods.Parse()
	return stream.Namespace == namespace && selector.Matches(stream.Labels) && env.visible(stream.Labels) &&
		(l.Container == "" || l.Container == stream.Container)
}

func (l *Log) look(_ context.Context, env *Env) Finding {
	pattern := env.pattern(l.Signature)
	var hit Finding
	streams, matches, last := 0, 0, Line{Text: "no fresh line"}
	for _, stream := range env.Lab.Logs(env.Since) {
		if !l.selects(env, stream) {
			continue
		}
		streams++
		for _, line := range stream.Lines {
			if line.At.After(last.At) {
				last = line
			}
			if pattern.MatchString(line.Text) {
				matches++
				hit = passed(stream.Source(), line.Text)
			}
		}
	}
	switch want := "a fresh line that matches " + pattern.String(); {
	case streams == 0:
		return empty(fmt.Sprint(l.Pods, l.Host, " with a log"))
	case l.Absent && matches == 0:
		return Finding{Status: Pass}
	case l.Absent:
		return failed("no line that matches "+pattern.String(), hit.Evidence[0].Text)
	case matches == 0:
		return failed(want, last.Text)
	case matches < l.Times:
		return failed(fmt.Sprintf("%s, %d times", want, l.Times), fmt.Sprint(matches))
	}
	return hit
}
