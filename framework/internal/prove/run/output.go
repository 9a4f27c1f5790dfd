package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/consul-repro/consul-repro/framework/internal/shared/result"
	"github.com/consul-repro/consul-repro/framework/internal/tell/report"
	"github.com/consul-repro/consul-repro/internal/cache"
)

var outputName = regexp.MustCompile(`^(result\.json|values(-\d+)?\.yaml|events\.txt|pods\.txt|logs|lab-\d+)$`)

// checkFolder finds out before the run that its output could not be kept, or would replace other files.
func checkFolder(dir string) error {
	if dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails below
	for _, entry := range entries {
		if outputName.MatchString(entry.Name()) {
			return fmt.Errorf("--out %s already holds %s, which a run would overwrite; name another folder", dir, entry.Name())
		}
	}
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, ".probe"); err == nil {
			_, err = probe.WriteString("\n")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("--out %s cannot be written: %w", dir, err)
	}
	return nil
}

// save writes the result and the logs where they were asked for. A failed run, or one whose folder has filled up,
// writes them to the cache.
func (r *runner) save() {
	if r.Samples != "" && r.run.AsExpected && r.run.Verdict == result.Reproduced {
		if err := writeFiles(r.Samples, r.samples.files(&r.masker)); err != nil {
			r.run.Verdict, r.run.AsExpected, r.run.Reason = result.LabError, false, "the samples could not be written: "+err.Error()
		}
	}
	if r.Out != "" {
		err := r.write(r.Out)
		if err == nil {
			return
		}
		r.note("--out %s could not be written: %v.", r.Out, err)
	} else if r.run.AsExpected || r.run.Interrupted || r.labs == 0 {
		return
	}
	dir, err := cache.Dir("runs")
	if err == nil {
		dir, err = os.MkdirTemp(dir, r.scenario.ID+r.run.Started.Format("-20060102-150405-"))
	}
	if err == nil {
		err = r.write(dir)
	}
	if err != nil {
		r.run.Output = ""
		r.note("The logs could not be kept: %v.", err)
	}
}

// write puts result.json last, so that a folder that has it is whole.
func (r *runner) write(dir string) error {
	r.run.Output = dir
	var text strings.Builder
	if err := errors.Join(report.JSON(&text, r.run), writeFiles(dir, r.files)); err != nil {
		return err
	}
	if err := writeFiles(dir, map[string]string{".result.json": text.String()}); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, ".result.json"), filepath.Join(dir, "result.json"))
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
