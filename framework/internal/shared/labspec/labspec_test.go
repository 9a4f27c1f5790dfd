package labspec

import (
	"reflect"
	"strings"
	"testing"
)

func TestChartsHolds(t *testing.T) {
	for _, c := range []struct {
		set     Charts
		in, out string
	}{
		{"", "minimal 0.49.4", ""},
		{"minimal", "minimal", "0.49.4"},
		{"published", "0.49.4 2.0.3", "minimal"},
		{"*", "0.49.4", "minimal"},
		{"<0.49.5", "0.49.4 0.9.0 0.49.4-rc1", "minimal 0.49.5 0.49.5-rc1 0.49.10 nonsense"},
		{"minimal || >=0.42.0 <0.49.5||1.4.x", "minimal 0.42.0 v0.49.4 1.4.10", "0.41.1 0.49.5 1.5.0"},
	} {
		if err := c.set.Validate(); err != nil {
			t.Error(err)
		}
		for charts, want := range map[string]bool{c.in: true, c.out: false} {
			for chart := range strings.FieldsSeq(charts) {
				if c.set.Holds(chart) != want {
					t.Errorf("%q holds %s: want %t", c.set, chart, want)
				}
			}
		}
	}
}

func TestMalformedCharts(t *testing.T) {
	for _, set := range []Charts{"minimum", "minimal ||", " ", ">=", "minimal, published", "minimal >=1.0.0"} {
		if set.Validate() == nil {
			t.Errorf("%q is accepted", set)
		}
	}
}

type tree = map[string]any

func TestMerge(t *testing.T) {
	under := func() Values {
		return Values{"a": tree{"kept": 1, "changed": 1}, "list": []any{1, 2}, "nulled": tree{"x": 1}, "flat": 1}
	}
	over := func() Values {
		return Values{"a": tree{"changed": 2}, "list": []any{3}, "nulled": nil, "flat": tree{"x": 1}}
	}
	first, second := under(), over()
	have := first.Merge(second, Values{"a": tree{"changed": 3}})
	want := Values{"a": tree{"kept": 1, "changed": 3}, "list": []any{3}, "nulled": nil, "flat": tree{"x": 1}}
	if !reflect.DeepEqual(have, want) {
		t.Errorf("have %v, want %v", have, want)
	}
	have["flat"].(tree)["x"] = 2
	if !reflect.DeepEqual(first, under()) || !reflect.DeepEqual(second, over()) {
		t.Errorf("the inputs changed: %v and %v", first, second)
	}
}

func TestGetAndWith(t *testing.T) {
	before := Values{"a": tree{"b": 1, "null": nil}}
	after := before.With("a.b", 2).With("c.d.e", 3)
	for _, c := range []struct {
		of    Values
		path  string
		want  any
		found bool
	}{
		{before, "a.b", 1, true}, {before, "c", nil, false}, {before, "a.b.c", nil, false},
		{after, "a.b", 2, true}, {after, "c.d.e", 3, true}, {after, "a.null", nil, true},
	} {
		if have, found := c.of.Get(c.path); have != c.want || found != c.found {
			t.Errorf("%s in %v: have %v, %t; want %v, %t", c.path, c.of, have, found, c.want, c.found)
		}
	}
}
