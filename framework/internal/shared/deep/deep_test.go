package deep

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

type tree struct {
	Name     string
	Next     *tree
	Lines    []string
	Values   map[string]any
	Started  time.Time
	internal string
}

func treeOf(text string) tree {
	return tree{
		Name: text, Next: &tree{Name: text}, Lines: []string{text}, Started: time.Unix(1, 0), internal: "kept",
		Values: map[string]any{"key": []any{text, 1, nil, map[string]any{"key": text}}},
	}
}

func TestMapStringsChangesEveryStringOfTheCopyAlone(t *testing.T) {
	original := treeOf("text")
	if have := MapStrings(original, strings.ToUpper); !reflect.DeepEqual(have, treeOf("TEXT")) {
		t.Errorf("the copy is %+v", have)
	}
	if !reflect.DeepEqual(original, treeOf("text")) {
		t.Errorf("the original became %+v", original)
	}
}
