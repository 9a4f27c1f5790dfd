// Package offline reads REPRODUCE_OFFLINE, so that every package takes it the same way.
package offline

import (
	"os"
	"strconv"
)

// Requested reports whether REPRODUCE_OFFLINE is set to anything but a form of false.
func Requested() bool {
	text := os.Getenv("REPRODUCE_OFFLINE")
	value, err := strconv.ParseBool(text)
	return value || err != nil && text != ""
}
