package lab

import (
	"log"
	"log/slog"
	"testing"

	"k8s.io/client-go/rest"
)

func TestConnectingLeavesTheProgramsLoggersAlone(t *testing.T) {
	writer, logger := log.Writer(), slog.Default()
	if _, err := connect(&rest.Config{Host: "https://127.0.0.1:0"}, "default"); err != nil {
		t.Fatal(err)
	}
	if log.Writer() != writer || slog.Default() != logger {
		t.Error("a logger of the process has been replaced")
	}
}
