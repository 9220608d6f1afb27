# shellcheck shell=bash
# Finds a running Docker engine, or starts a private one.

engine_run=/run/clawlab-engine
engine_data=/var/lib/clawlab-engine
engine_host=unix://$engine_run/docker.sock

engine_answers() { docker version >/dev/null 2>&1; }

ensure_engine() {
  engine_answers && return
  if [ -n "${DOCKER_HOST:-}" ] && [ "$DOCKER_HOST" != "$engine_host" ]; then
    die "no engine answers at DOCKER_HOST=$DOCKER_HOST; start it, or unset DOCKER_HOST"
  fi
  export DOCKER_HOST=$engine_host
  engine_answers && return

  say "no engine is running; starting a private one (end it with scripts/setup stop)"
  need dockerd docker.io
  need docker docker-cli
  # A killed engine leaves pid files and sockets that would stop the next one.
  stop_engine
  as_root rm -rf "$engine_run"
  as_root mkdir -p "$engine_run" "$engine_data"
  echo '{}' | as_root tee "$engine_run/daemon.json" >/dev/null
  # Without a bridge it leaves the host's firewall alone and its containers have no route out.
  # shellcheck disable=SC2016
  as_root setsid -f sh -c 'exec dockerd "$@" </dev/null >"$0" 2>&1' "$engine_run/log" \
    --config-file "$engine_run/daemon.json" --host "$engine_host" --group "$(id -g)" \
    --data-root "$engine_data" --exec-root "$engine_run/exec" --pidfile "$engine_run/pid" \
    --bridge none --iptables=false --ip-forward=false --ip-masq=false
  await 60 engine_answers && return
  tail -n 20 "$engine_run/log"
  die "the engine did not start; its log is $engine_run/log"
}

stop_engine() {
  local pid
  pid=$(cat "$engine_run/pid" 2>/dev/null) || return 0
  # The pid of a killed engine may since have gone to another program.
  grep -qaF "$engine_run/pid" "/proc/$pid/cmdline" 2>/dev/null || return 0
  as_root kill "$pid"
  while [ -e "$engine_run/pid" ] && [ -e "/proc/$pid" ]; do sleep 0.2; done
  say "stopped the private engine"
}
