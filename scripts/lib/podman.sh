# shellcheck shell=bash
# A Podman service with a socket, storage and settings of its own.

podman_run=/run/clawlab-podman
podman_data=/var/lib/clawlab-podman
podman_host=unix://$podman_run/podman.sock
# Podman hands these flags on to the processes that clean up after a container.
podman_private=(env -u CONTAINER_HOST "CONTAINERS_CONF=$podman_run/containers.conf" podman
  --root "$podman_data" --runroot "$podman_run/storage" --tmpdir "$podman_run/tmp"
  --storage-driver overlay --cgroup-manager cgroupfs --events-backend file
  --network-config-dir "$podman_run/networks")

podman_answers() { podman --url "$podman_host" version >/dev/null 2>&1; }

# ensure_podman VERSION...: with Docker's localhost/openclaw:VERSION, which keeps its id.
ensure_podman() {
  need podman podman
  if ! podman_answers; then
    say "starting a private Podman (end it with scripts/engines stop)"
    stop_daemon "$podman_run" podman
    mkdir -p "$podman_run"
    rm -f "${podman_host#unix://}"
    # Podman's own defaults can be above this machine's hard limits, and then nothing starts.
    local files processes
    files=$(ulimit -Hn)
    processes=$(ulimit -Hu | cat - /proc/sys/kernel/pid_max | sort -n | grep -m1 '[0-9]')
    printf '[containers]\ndefault_ulimits = ["nofile=%s", "nproc=%s"]\n' \
      "$files:$files" "$processes:$processes" >"$podman_run/containers.conf"
    start_daemon "$podman_run" podman "${podman_private[@]}" system service --time 0 "$podman_host"
    await 60 podman_answers || die "Podman did not start; its log is $podman_run/podman.log"
  fi
  local version image id
  for version in "$@"; do
    image=localhost/openclaw:$version
    id=$(docker image inspect -f '{{.Id}}' "$image")
    "${podman_private[@]}" image exists "$id" && continue
    say "copying $image to Podman"
    docker save "$image" | "${podman_private[@]}" load -q
  done
}

stop_podman() {
  [ -e "$podman_run/podman.pid" ] || return 0
  "${podman_private[@]}" rm --all --force --time 0 >/dev/null
  stop_daemon "$podman_run" podman
  say "stopped the private Podman"
}
