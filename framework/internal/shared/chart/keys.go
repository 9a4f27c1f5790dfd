package chart

import (
	"regexp"
	"slices"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/labspec"
)

var (
	// freeForm matches the maps whose default entries are examples, and not the only keys allowed.
	freeForm  = regexp.MustCompile(`^(securityContext|nodeMeta|nodeSelector|affinity|annotations|labels|extraLabels|extraEnvironmentVars|\w+Probe)$`)
	reference = regexp.MustCompile(`\.Values\.([\w.]*\w)`)
)

// UnknownKeys lists, as sorted dotted paths, the values that Helm would ignore in silence: those that are neither in
// the chart's values.yaml nor read by one of its templates.
func (c *Chart) UnknownKeys(values labspec.Values) []string {
	unknown := absentKeys("", values, c.loaded.Values)
	if len(unknown) == 0 {
		return nil
	}
	read := map[string]bool{}
	for _, template := range c.loaded.Templates {
		for _, match := range reference.FindAllSubmatch(template.Data, -1) {
			read[string(match[1])] = true
		}
	}
	unknown = slices.DeleteFunc(unknown, func(key string) bool {
		if read[key] {
			return true
		}
		// A template may take a whole map that values.yaml does not mention.
		for path := range read {
			if _, declared := labspec.Values(c.loaded.Values).Get(path); !declared && strings.HasPrefix(key, path+".") {
				return true
			}
		}
		return false
	})
	slices.Sort(unknown)
	return unknown
}

// absentKeys returns the leaves of values that have no place in defaults.
func absentKeys(prefix string, values, defaults map[string]any) []string {
	var absent []string
	for key, value := range values {
		fallback, declared := defaults[key]
		inner, _ := value.(map[string]any)
		switch {
		case strings.HasSuffix(prefix, ".resources.") && (key == "requests" || key == "limits"):
			// Both are free-form, and a chart may give defaults for only one.
		case len(inner) == 0 && !declared:
			absent = append(absent, prefix+key)
		case len(inner) > 0 && (!declared || !takesAnyKey(key, fallback)):
			innerDefaults, _ := fallback.(map[string]any)
			absent = append(absent, absentKeys(prefix+key+".", inner, innerDefaults)...)
		}
	}
	return absent
}

func takesAnyKey(key string, fallback any) bool {
	switch fallback := fallback.(type) {
	case nil, string:
		return true
	case map[string]any:
		return len(fallback) == 0 || freeForm.MatchString(key)
	default:
		return false
	}
}
