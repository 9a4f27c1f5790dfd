package vmclient

import (
	"context"
	"fmt"
	"strings"
)

// agentFolder holds the agent's configuration, its process id while it runs, and the output of its latest start.
const agentFolder = "/consul/agent"

// stopAgent sends SIGTERM, on which a client leaves the cluster and a server keeps its seat.
const stopAgent = `
wait_for_exit() { for i in $(seq 400); do [ -e pid ] || return 0; sleep 0.05; done; return 1; }
if pid=$(cat pid 2>/dev/null); then
  if grep -qs agent "/proc/$pid/cmdline"; then
    kill "$pid" 2>/dev/null || true
    wait_for_exit || { kill -9 "$pid"; wait_for_exit; }
  fi
  rm -f pid
fi
`

// startAgent takes the defaults in $1, and the name of the new configuration in $2. The agent prints its banner once
// it has loaded its configuration and certificates, before it needs a server. With log_json it may print none.
const startAgent = `
printf %s "$1" >defaults.json
refusal=$(consul validate defaults.json "new/$2" 2>&1) || { echo "$refusal"; exit 1; }
` + stopAgent + `
mv "new/$2" "$2"
: >output
: >pid
(
  sh -c 'echo $$ >pid; exec consul agent -config-file=defaults.json -config-file="$0"' "$2" 2>&1 | tee output >/proc/1/fd/1
  rm -f pid
) </dev/null >/dev/null 2>&1 &
for i in $(seq 200); do
  if grep -q 'Starting Consul agent' output; then exit 0; fi
  [ -e pid ] || { cat output; exit 1; }
  sleep 0.05
done
`

// StartAgent starts Consul with a configuration in HCL or JSON, and returns once the process runs. It does not wait
// for a leader or an open port. A running agent is stopped first, unless `consul validate` refuses the configuration.
// The data in /consul/data stays.
//
// The only defaults are bind_addr, node_name, data_dir and disable_update_check, and config may override them.
func (h *Host) StartAgent(ctx context.Context, config string) error {
	h.agent.Lock()
	defer h.agent.Unlock()
	file := "agent.hcl"
	if strings.HasPrefix(strings.TrimSpace(config), "{") {
		file = "agent.json"
	}
	if err := h.WriteFile(ctx, agentFolder+"/new/"+file, []byte(config+"\n")); err != nil {
		return err
	}
	defaults := fmt.Sprintf(`{"bind_addr": %q, "node_name": %q, "data_dir": "/consul/data", "disable_update_check": true}`, h.ip, h.hostname)
	if _, err := h.shell(ctx, "cd "+agentFolder+startAgent, defaults, file); err != nil {
		return fmt.Errorf("start Consul on %s: %w", h.name, err)
	}
	return nil
}

// StopAgent stops the agent gracefully, if one runs, and returns once it has exited. After 20 seconds it is killed.
func (h *Host) StopAgent(ctx context.Context) error {
	h.agent.Lock()
	defer h.agent.Unlock()
	if _, err := h.shell(ctx, "cd "+agentFolder+" 2>/dev/null || exit 0"+stopAgent); err != nil {
		return fmt.Errorf("stop Consul on %s: %w", h.name, err)
	}
	return nil
}
