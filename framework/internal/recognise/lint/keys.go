package lint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/consul-repro/consul-repro/framework/internal/shared/chart"
	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

// homesShown is how many places are offered for a key.
const homesShown = 3

func (in *inspection) ignoredKeys() {
	values := in.files.Values
	ignored := in.Chart.IgnoredKeys(values)
	for _, key := range ignored {
		in.add(Finding{Kind: IgnoredKey, Key: key}, "Chart %s has no such key, so Helm ignores it. %s", in.Chart.Name, in.whereItBelongs(in.Chart, key, nil))
	}
	if in.To == nil {
		return
	}
	for _, key := range in.To.IgnoredKeys(values) {
		if !slices.ContainsFunc(ignored, func(already string) bool { return labspec.Within(key, already) }) {
			in.add(Finding{Kind: IgnoredKey, Key: key}, "Chart %s drops this key, so Helm will ignore it. %s", in.To.Name, in.whereItBelongs(in.To, key, in.Chart))
		}
	}
}

// whereItBelongs advises on a key that a chart ignores, or returns "". A key that the earlier chart had can only have moved
// to a place that is new.
func (in *inspection) whereItBelongs(c *chart.Chart, key string, earlier *chart.Chart) string {
	if strings.Contains(key, labspec.EscapedDot) {
		return "In a file, a dot does not nest keys as it does in --set. Put each part on its own line, and indent it."
	}
	value, _ := in.files.Values.Get(key)
	parent, name := splitLast(key)
	inner, isMap := value.(map[string]any)
	if parent == "" && len(inner) > 0 && len(c.IgnoredKeys(inner))*2 < len(inner) {
		return "Its keys belong at the top level, unless this file is for a chart that has Consul's as a dependency."
	}

	type home struct {
		key string
		// misfits counts the keys that would still be ignored there, and distance the letters to change.
		misfits, distance int
	}
	var homes []home
	for _, known := range c.Keys() {
		knownParent, knownName := splitLast(known)
		fallback, _ := c.Default(known)
		_, takesMap := fallback.(map[string]any)
		spelling := levenshtein.Distance(strings.ToLower(name), strings.ToLower(knownName), nil)
		misspelt := earlier == nil && knownParent == parent && spelling <= min(2, len(name)/4)
		// Nearly every section has an enabled, so that name says nothing of where it was meant to go.
		moved := knownName == name && name != "enabled" && (earlier == nil || !slices.Contains(earlier.Keys(), known))
		// A key with no default takes any map, so that a map fits there says nothing.
		if misspelt && fallback == nil || (misspelt || moved) && isMap == takesMap {
			homes = append(homes, home{known, len(c.UnknownKeys(labspec.Values{}.With(known, value))), levenshtein.Distance(key, known, nil)})
		}
	}
	slices.SortFunc(homes, func(a, b home) int {
		return cmp.Or(cmp.Compare(a.misfits, b.misfits), cmp.Compare(a.distance, b.distance), cmp.Compare(a.key, b.key))
	})
	var best []string
	for _, h := range homes[:min(len(homes), homesShown)] {
		if h.misfits == homes[0].misfits && (h.misfits == 0 || h.misfits < leaves(value)) {
			best = append(best, h.key)
		}
	}
	if len(best) == 0 {
		return ""
	}
	return "It may belong at " + strings.Join(best, " or ") + "."
}

func splitLast(key string) (parent, name string) {
	dot := strings.LastIndex(key, ".")
	return key[:max(dot, 0)], key[dot+1:]
}

func leaves(value any) (count int) {
	inner, _ := value.(map[string]any)
	for child := range maps.Values(inner) {
		count += leaves(child)
	}
	return max(count, 1)
}
