# shellcheck shell=bash
# The one node of scripts/cluster: its settings, and the programs that run in its namespaces.

run=/run/clawlab-cluster
data=/var/lib/clawlab-cluster
address=10.88.0.1

# kubeconfig PORT TOKEN
kubeconfig() {
  cat <<END
apiVersion: v1
kind: Config
current-context: clawlab
contexts: [{name: clawlab, context: {cluster: clawlab, user: admin, namespace: clawlab}}]
users: [{name: admin, user: {token: "$2"}}]
clusters:
  - name: clawlab
    cluster:
      server: https://127.0.0.1:$1
      tls-server-name: kubernetes.default
      certificate-authority: $run/certificates/apiserver.crt
END
}

# configure PORT: writes every program's settings. The host reaches the API at that port.
configure() {
  local token
  token=$(openssl rand -hex 24)
  mkdir -p "$run"/{certificates,cni} "$data/node"
  (
    umask 077
    echo "$token,admin,admin,system:masters" >"$run/tokens.csv"
    openssl genrsa -out "$run/accounts.key" 2048
    kubeconfig "$1" "$token" >"$run/kubeconfig"
    kubeconfig 6443 "$token" >"$run/node.kubeconfig"
  )
  cat >"$run/containerd.toml" <<END
version = 2
root = "$data/containerd"
state = "/run/containerd"
grpc.address = "$run/containerd.sock"
[plugins."io.containerd.internal.v1.opt"]
path = "$data/node/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/clawlab-pause:1"
restrict_oom_score_adj = true
cni = { bin_dir = "/usr/lib/cni", conf_dir = "$run/cni" }
END
  # Pods reach each other and the node, and no NetworkPolicy is enforced.
  cat >"$run/cni/pods.conflist" <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "pods", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "10.88.0.0/16", "dataDir": "$run/addresses"}
}]}
END
  # Anyone may use the kubelet, since nothing outside the node's network namespace reaches it.
  cat >"$run/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$run/containerd.sock
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
cgroupsPerQOS: false
# Without those cgroups, this feature crashes the kubelet when a pod is deleted as it starts.
featureGates: {InPlacePodVerticalScaling: false}
enforceNodeAllocatable: []
failSwapOn: false
makeIPTablesUtilChains: false
resolvConf: ""
volumePluginDir: $data/node/volume-plugins
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi, nodefs.available: 1%, imagefs.available: 1%}
END
}

# node_daemon NAME PROGRAM ARGUMENT...
node_daemon() { start_daemon "$run" "$1" "$data/programs/bin/$2" "${@:3}"; }

start_api_server() {
  node_daemon apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 \
    --cert-dir "$run/certificates" --token-auth-file "$run/tokens.csv" --authorization-mode RBAC \
    --service-account-key-file "$run/accounts.key" --service-account-signing-key-file "$run/accounts.key" \
    --service-account-issuer https://kubernetes.default.svc --service-cluster-ip-range 10.96.0.0/16 \
    --advertise-address $address --kubelet-preferred-address-types InternalIP
}

restart_api_server() {
  local pid started
  read -r pid started <"$run/apiserver.pid"
  kill -9 "$pid"
  await 20 daemon_ended "$pid" "$started"
  start_api_server
}

# Keeps the node off the host's folders, which Docker's containerd shares, and its kernel settings.
seal() {
  local folder setting
  for folder in /run/containerd /run/netns /var/lib/cni /var/lib/kubelet /var/log; do
    mkdir -p $folder
    mount -t tmpfs tmpfs $folder
  done
  # The kubelet sets these unless it reads the values that it wants.
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    echo "${setting#*=}" >"$data/node/${setting//\//.}"
    mount --bind "$data/node/${setting//\//.}" "/proc/sys/${setting%=*}"
  done
  hostname clawlab
  ip link set lo up
  ip link add pods type bridge
  ip address add $address/16 dev pods
  ip link set pods up
}

# The first process of the node's namespaces.
be_node() {
  [ $$ = 1 ] || die "as-node is for scripts/cluster itself"
  local client=(--kubeconfig "$run/node.kubeconfig")
  seal
  start_daemon "$run" containerd containerd --config "$run/containerd.toml"
  node_daemon etcd etcd --data-dir "$data/node/etcd" --unsafe-no-fsync
  start_api_server
  start_daemon "$run" hall socat "UNIX-LISTEN:$run/api.sock,fork,backlog=256" TCP:127.0.0.1:6443,nodelay
  await 300 kubectl "${client[@]}" get --raw /readyz
  node_daemon controllers kube-controller-manager "${client[@]}" --leader-elect=false \
    --node-monitor-grace-period 5m --service-account-private-key-file "$run/accounts.key"
  node_daemon scheduler kube-scheduler "${client[@]}" --leader-elect=false
  node_daemon kubelet kubelet "${client[@]}" --config "$run/kubelet.yaml" --node-ip $address \
    --root-dir "$data/node/kubelet" --cert-dir "$data/node/kubelet-certificates" \
    --containerd "$run/containerd.sock"
  # A shell that waits also reaps the orphans.
  while :; do sleep 86400; done
}
