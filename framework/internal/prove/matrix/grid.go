package matrix

import (
	"slices"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
)

// Place is the entry's cell. A run that was made by itself stands where it ran.
func (e *Entry) Place() Cell {
	if e.Cell == (Cell{}) {
		return Cell{Scenario: e.Scenario, Chart: e.Chart, Kubernetes: e.Kubernetes, Repeat: 1}
	}
	return e.Cell
}

// Column is a chart and a Kubernetes version.
type Column struct {
	Chart      string `json:"chart"`
	Kubernetes string `json:"kubernetes,omitempty"`
}

// Rate counts the repeats of one scenario in one column.
type Rate struct {
	Scenario string `json:"scenario"`
	Column
	// Of counts the runs and the missing cells.
	Of         int                    `json:"of"`
	Missing    int                    `json:"missing"`
	AsExpected int                    `json:"asExpected"`
	Retried    int                    `json:"retried"`
	Verdicts   map[result.Verdict]int `json:"verdicts"`
	// Runs are indexes into the results' runs.
	Runs []int `json:"-"`
}

// Rates groups the results by scenario and column, in that order.
func (r *Results) Rates() []*Rate {
	rates := map[Cell]*Rate{}
	var order []Cell
	count := func(cell Cell) *Rate {
		cell.Repeat = 0
		if rates[cell] == nil {
			rates[cell] = &Rate{Scenario: cell.Scenario, Column: Column{cell.Chart, cell.Kubernetes}, Verdicts: map[result.Verdict]int{}}
			order = append(order, cell)
		}
		rates[cell].Of++
		return rates[cell]
	}
	for _, p := range r.Missing() {
		count(p.Cell).Missing++
	}
	for i := range r.Runs {
		entry := &r.Runs[i]
		rate := count(entry.Place())
		rate.Runs = append(rate.Runs, i)
		if !entry.Interrupted {
			rate.Verdicts[entry.Verdict]++
		}
		if entry.ExitCode() == result.ExitOK {
			rate.AsExpected++
		}
		if entry.Retried != nil {
			rate.Retried++
		}
	}
	slices.SortFunc(order, compareCells)
	sorted := make([]*Rate, len(order))
	for i, cell := range order {
		sorted[i] = rates[cell]
	}
	return sorted
}

// Columns lists the columns of rates, oldest chart first.
func Columns(rates []*Rate) []Column {
	var columns []Column
	for _, rate := range rates {
		columns = append(columns, rate.Column)
	}
	columns = unique(columns)
	slices.SortFunc(columns, func(a, b Column) int {
		return compareCells(Cell{Chart: a.Chart, Kubernetes: a.Kubernetes}, Cell{Chart: b.Chart, Kubernetes: b.Kubernetes})
	})
	return columns
}
