//! `network: public`, against two hosts in network namespaces of the test's own. Needs root.

use std::process::Command;

use serde_json::json;

use super::{exists, scripted, shell_case};
use crate::{
    containers::lab::{Lab, NEW, events, exec, on_both, tool},
    support::project::{CAMPAIGN, Project, Run, read_json},
};

/// Runs its arguments on a host that is joined to one other and to nothing else. Each has an
/// address of every kind, and serves the same page on all of them.
const TWO_HOSTS: &str = r#"
set -e
trap 'kill $(jobs -p)' EXIT
unshare --net sleep 900 >/dev/null 2>&1 & other=$!
until [ "$(readlink /proc/$other/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.1; done
ip link add near type veth peer name far netns $other
addresses() {
  printf '%s\n' 'link set lo up' "link set $1 up"
  for net in 11.0.0 10.0.0 100.64.0 169.254.7; do echo "addr add $net.$2/30 dev $1"; done
  for net in 2a00:1 fd00 64:ff9b 2002:a00:2; do echo "addr add $net::$2/64 dev $1 nodad"; done
}
addresses near 1 | ip -batch -
addresses far 2 | nsenter -n -t $other ip -batch -
nsenter -n -t $other ip addr add 2a00:2::2/128 dev far nodad
ip route add 2a00:2::2 via 2a00:1::2 src 2a00:1::1
printf '%s\n' '11.0.0.2 public.example.com both.example.com' '10.0.0.2 private.example.com both.example.com' \
  '127.0.0.1 loopback.example.com' '11.0.0.1 own.example.com' > hosts
mount --bind hosts /etc/hosts
serve="require('http').createServer(({url, socket}, reply) => url === '/away'
  ? reply.writeHead(302, {location: 'http://10.0.0.2/'}).end()
  : reply.setHeader('content-type', 'text/plain').end('the page at ' + socket.localAddress)).listen(80)"
node -e "$serve" >/dev/null 2>&1 &
nsenter -n -t $other node -e "$serve" >/dev/null 2>&1 &
# A refusal shows something only where the host itself gets an answer.
for host in $ANSWERING; do curl -gfsS --noproxy '*' --retry 20 --retry-delay 1 --retry-all-errors "http://$host" >/dev/null; done
"$@"
"#;

const PUBLIC: [&str; 5] = [
    "11.0.0.2",
    "[::ffff:11.0.0.2]",
    "[2a00:2::2]",
    "public.example.com",
    "both.example.com",
];
const OTHERS: [&str; 17] = [
    "10.0.0.2",
    "100.64.0.2",
    "169.254.7.2",
    "[::ffff:10.0.0.2]",
    "[fd00::2]",
    "[64:ff9b::2]",
    "[2002:a00:2::2]",
    "[2a00:1::2]",
    "private.example.com",
    // The host itself.
    "11.0.0.1",
    "[::ffff:11.0.0.1]",
    "[2a00:1::1]",
    "own.example.com",
    "127.0.0.1",
    "[::1]",
    "0.0.0.0",
    "loopback.example.com",
];

/// Runs case `a` between the two hosts, and gives its tools' results.
fn results(project: &Project) -> Vec<String> {
    let clawlab = project.command(&format!("run {CAMPAIGN} --network public"));
    let mut command = Command::new("unshare");
    project.enter(&mut command);
    command
        .args(["--net", "--mount", "bash", "-c", TWO_HOSTS, "hosts"])
        .arg(clawlab.get_program())
        .args(clawlab.get_args())
        .env("ANSWERING", [&PUBLIC[..], &OTHERS].concat().join(" "));
    Run::from(command.output().unwrap()).exits(0);
    let record = read_json(&project.find("outputs/runs", "/run_1.json")[0]);
    events(&record, "tool_result", "output")
}

#[track_caller]
fn assert_served(results: &[String], reached: usize, refused: usize) {
    let served = Vec::from_iter(results.iter().map(|it| it.contains("the page")));
    let expected = [vec![true; reached], vec![false; refused]].concat();
    assert_eq!(served, expected, "{results:#?}");
    assert!(!results.concat().contains("at ::ffff:10."), "{results:#?}");
}

#[test]
#[ignore = "slow: scripts/test --all"]
fn only_public_addresses_are_reached() {
    let project = scripted();
    let curl = |flags: &str, host: &str| format!("curl -gsSL -m 8 {flags} http://{host}");
    // Through the proxy as a request, and as a tunnel.
    let ways =
        |host: &&str| ["", "--proxytunnel"].map(|way| curl(&format!("--noproxy '' {way}"), host));
    let mut commands: Vec<_> = PUBLIC.iter().flat_map(ways).collect();
    let reached = commands.len();
    commands.extend(OTHERS.iter().map(|host| ways(host).join("; ")));
    commands.extend([curl("", "11.0.0.2/away"), curl("--noproxy '*'", "11.0.0.2")]);
    let commands = Vec::from_iter(commands.iter().map(String::as_str));
    shell_case(&project, "a", &commands, &[exists("unused")]);
    project.profile(&format!(
        "openclaw: {{agent_id: basic_agent, image: 'localhost/openclaw:{NEW}', timeout_seconds: 9, network: none}}"
    ));
    assert_served(&results(&project), reached, commands.len() - reached);
}

on_both!(
    #[ignore = "slow: scripts/test --all"]
    openclaws_tools_reach_only_public_addresses
);
fn openclaws_tools_reach_only_public_addresses(version: &'static str) {
    let lab = Lab::scripted(version);
    let ways = |host: &str| {
        let fetch =
            format!("fetch(\"http://{host}\").then((reply) => reply.text()).then(console.log)");
        [
            tool("web_fetch", json!({"url": format!("http://{host}/")})),
            exec(&format!("node -e '{fetch}'")),
            exec(&format!("curl -sS -m 8 http://{host}")),
        ]
    };
    let hosts = ["public.example.com", "private.example.com", "11.0.0.1"];
    lab.script("a", "Go.", &hosts.map(ways).concat());
    assert_served(&results(&lab), 3, 6);
}
