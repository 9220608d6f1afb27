//! `network: public`, against two hosts in network namespaces of the test's own. Needs root.

use std::process::Command;

use serde_json::json;

use super::lab::{Lab, events, exec, on_both, tool};
use crate::support::project::{CAMPAIGN, Run};

/// Runs its arguments on a host that is joined to one other and to nothing else. Both serve the
/// same page. The other host has a public address, a private one and a name for each.
const TWO_HOSTS: &str = r#"
set -e
trap 'kill $(jobs -p)' EXIT
unshare --net sleep 900 >/dev/null 2>&1 & other=$!
until [ "$(readlink /proc/$other/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.1; done
ip link add near type veth peer name far netns $other
ip -batch - <<< $'link set lo up\nlink set near up\naddr add 11.0.0.1/30 dev near\naddr add 10.0.0.1/30 dev near'
nsenter -n -t $other ip -batch - <<< $'link set lo up\nlink set far up\naddr add 11.0.0.2/30 dev far\naddr add 10.0.0.2/30 dev far'
printf '11.0.0.2 public.example.com\n10.0.0.2 private.example.com\n' > hosts
mount --bind hosts /etc/hosts
serve="require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/plain').end('the page')).listen(80)"
node -e "$serve" >/dev/null 2>&1 &
nsenter -n -t $other node -e "$serve" >/dev/null 2>&1 &
"$@"
"#;

on_both!(
    #[ignore = "slow: scripts/test --all"]
    only_public_addresses_are_reached
);
fn only_public_addresses_are_reached(version: &'static str) {
    let lab = Lab::scripted(version);
    let node = |host: &str| {
        exec(&format!(
            "node -e 'fetch(\"http://{host}\").then((reply) => reply.text()).then(console.log)'"
        ))
    };
    let curl = |arguments: &str| exec(&format!("curl -sS -m 8 {arguments}"));
    let reached = [
        tool("web_fetch", json!({"url": "http://public.example.com/"})),
        node("public.example.com"),
        curl("http://public.example.com"),
        curl("--proxytunnel http://11.0.0.2"),
    ];
    let refused = [
        tool("web_fetch", json!({"url": "http://private.example.com/"})),
        node("10.0.0.2"),
        curl("http://private.example.com"),
        curl("--proxytunnel http://11.0.0.1"),
        curl("--noproxy '' http://127.0.0.1"),
        curl("--noproxy '*' http://11.0.0.2"),
    ];
    lab.script("a", "Go.", &[&reached[..], &refused].concat());

    let clawlab = lab.command(&format!("run {CAMPAIGN} --network public"));
    let mut command = Command::new("unshare");
    command
        .args(["--net", "--mount", "bash", "-c", TWO_HOSTS, "hosts"])
        .arg(clawlab.get_program())
        .args(clawlab.get_args());
    command.current_dir(lab.path("")).envs(
        clawlab
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    Run::from(command.output().unwrap()).exits(0);

    let results = events(&lab.record("a"), "tool_result", "output");
    let served: Vec<_> = results
        .iter()
        .map(|result| result.contains("the page"))
        .collect();
    assert_eq!(
        served,
        [vec![true; reached.len()], vec![false; refused.len()]].concat(),
        "{results:#?}"
    );
}
