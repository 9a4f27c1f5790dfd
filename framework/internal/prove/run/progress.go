package run

import (
	"github.com/consul-repro/consul-repro/framework/internal/shared/mask"
	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

type silent struct{}

func (silent) Begin(_, _ string)  {}
func (silent) Status(_, _ string) {}
func (silent) End(result.Phase)   {}
func (silent) Note(string)        {}

// maskedProgress hides the secrets that only this run knows.
type maskedProgress struct {
	Progress
	masker *mask.Masker
}

func (p maskedProgress) Status(arm, text string) { p.Progress.Status(arm, p.masker.Text(text)) }
func (p maskedProgress) End(phase result.Phase)  { p.Progress.End(masked(p.masker, phase)) }
