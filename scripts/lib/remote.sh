# shellcheck shell=bash
# A TLS listener and an sshd on loopback, with throwaway keys, in front of Docker's socket.
#
# What a client needs is in $remote_run:
#   tls/host, ssh/host   the two values for DOCKER_HOST
#   socket               the engine's socket, which an ssh:// address may name as its path
#   tls/client           a folder for DOCKER_CERT_PATH
#   tls/stranger         the same, from another authority
#   tls/config           a folder for DOCKER_CONFIG, whose current context is the TLS listener
#   ssh/bin              an `ssh` that reads ssh/config instead of ~/.ssh, for the front of PATH

remote_run=/run/clawlab-remote
remote_tls_port=${CLAWLAB_TLS_PORT:-23760}
remote_ssh_port=${CLAWLAB_SSH_PORT:-23722}

# certificate STEM SUBJECT OPTION...: writes STEMkey.pem and STEMcert.pem.
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 \
    -keyout "${1}key.pem" -out "${1}cert.pem" -subj "/CN=$2" "${@:3}" 2>/dev/null
}

start_tls() {
  local tls=$remote_run/tls folder signed
  for folder in "$tls/stranger" "$tls/client"; do
    mkdir -p "$folder"
    certificate "$tls/ca-" "clawlab test ${folder##*/} authority"
    signed=(-CA "$tls/ca-cert.pem" -CAkey "$tls/ca-key.pem" -addext basicConstraints=CA:FALSE)
    certificate "$folder/" client "${signed[@]}" -addext extendedKeyUsage=clientAuth
    cp "$tls/ca-cert.pem" "$folder/ca.pem"
  done
  certificate "$tls/server-" server "${signed[@]}" -addext subjectAltName=IP:127.0.0.1
  echo "tcp://127.0.0.1:$remote_tls_port" >"$tls/host"
  local context=host=tcp://127.0.0.1:$remote_tls_port
  context+=,ca=$folder/ca.pem,cert=$folder/cert.pem,key=$folder/key.pem
  env -u DOCKER_HOST docker --config "$tls/config" context create far --docker "$context" &>/dev/null
  env -u DOCKER_HOST docker --config "$tls/config" context use far &>/dev/null
  local keys=cert=$tls/server-cert.pem,key=$tls/server-key.pem,cafile=$tls/ca-cert.pem
  # socat offers to resume sessions, and then fails each client with a certificate that does.
  printf '%s\n' 'openssl_conf = init' '[init]' 'ssl_conf = ssl' '[ssl]' 'system_default = all' \
    '[all]' 'NumTickets = 0' >"$tls/openssl.cnf"
  OPENSSL_CONF=$tls/openssl.cnf start_daemon "$remote_run" tls socat \
    "OPENSSL-LISTEN:$remote_tls_port,bind=127.0.0.1,reuseaddr,fork,backlog=512,nodelay,verify=1,$keys" \
    "UNIX-CONNECT:$1"
}

start_ssh() {
  local ssh=$remote_run/ssh
  mkdir -p "$ssh/bin" /run/sshd
  ssh-keygen -q -t ed25519 -N '' -f "$ssh/server"
  ssh-keygen -q -t ed25519 -N '' -f "$ssh/client"
  echo "restrict,port-forwarding $(cat "$ssh/client.pub")" >"$ssh/authorized_keys"
  echo "[127.0.0.1]:$remote_ssh_port $(cat "$ssh/server.pub")" >"$ssh/known_hosts"
  echo "ssh://root@127.0.0.1:$remote_ssh_port" >"$ssh/host"
  # MaxSessions and MaxStartups keep their defaults, which a real server has too.
  cat >"$ssh/sshd_config" <<END
ListenAddress 127.0.0.1:$remote_ssh_port
HostKey $ssh/server
AuthorizedKeysFile $ssh/authorized_keys
AuthenticationMethods publickey
PidFile none
SetEnv DOCKER_HOST=unix://$1 HOME=$ssh
END
  cat >"$ssh/config" <<END
IdentityFile $ssh/client
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile $ssh/known_hosts
GlobalKnownHostsFile /dev/null
END
  printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$ssh/config" >"$ssh/bin/ssh"
  chmod +x "$ssh/bin/ssh"
  start_daemon "$remote_run" sshd /usr/sbin/sshd -D -e -f "$ssh/sshd_config"
}

remote_answers() {
  DOCKER_HOST=$(cat "$remote_run/tls/host") DOCKER_TLS_VERIFY=1 \
  DOCKER_CERT_PATH=$remote_run/tls/client docker version >/dev/null 2>&1 &&
    DOCKER_HOST=$(cat "$remote_run/ssh/host") PATH=$remote_run/ssh/bin:$PATH \
      docker version >/dev/null 2>&1
}

ensure_remote() {
  [ -e "$remote_run/ssh/host" ] && remote_answers && return
  local host
  host=$(docker context inspect -f '{{.Endpoints.docker.Host}}')
  [[ $host = unix://* ]] || die "the engine must be on a Unix socket, but is at $host"
  need socat socat
  need openssl openssl
  # Debian's openssh-server starts a daemon for the whole machine, which nobody asked for.
  [ -x /usr/sbin/sshd ] || [ ! -d /run/systemd/system ] ||
    die "sshd is missing; install openssh-server and run this again"
  need sshd openssh-server
  say "starting TLS and SSH listeners on loopback (end them with scripts/engines stop)"
  stop_remote
  mkdir -m 700 "$remote_run"
  echo "${host#unix://}" >"$remote_run/socket"
  start_tls "${host#unix://}"
  start_ssh "${host#unix://}"
  await 60 remote_answers || die "the listeners did not start; their logs are in $remote_run"
}

stop_remote() {
  stop_daemon "$remote_run" tls
  stop_daemon "$remote_run" sshd
  rm -rf "$remote_run"
}
