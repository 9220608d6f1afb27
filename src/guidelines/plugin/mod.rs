//! The OpenClaw plugin in `plugin/`: its files, the settings that load it, and its installation.

mod edit;
mod install;

use serde_json::{Value, json};

pub use self::install::{Change, InstallError, Installation};

pub const ID: &str = "clawlab";

/// A session whose key contains this neither gets nor teaches rules in a campaign.
pub const WARM_UP_MARK: &str = "warmup";

/// The first release whose schema has `hooks.allowConversationAccess`. Older ones reject the key.
const CONVERSATION_ACCESS_SINCE: [u32; 3] = [2026, 4, 24];

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/", $name)))),*]
    };
}

/// The name and text of each file of the plugin's folder, which has no subfolder.
pub fn files() -> &'static [(&'static str, &'static str)] {
    embed![
        "audience.js",
        "block.js",
        "command.js",
        "guide.js",
        "index.js",
        "launch.js",
        "link.js",
        "model.js",
        "openclaw.plugin.json",
        "package.json",
        "turn.js",
        "types.js",
    ]
}

/// The `plugins` part of `openclaw.json` for a campaign, with the files in `folder` and a guide's
/// router at `server_url`. The plugin then asks before each turn, and keeps and writes nothing.
pub fn config(version: &str, folder: &str, server_url: &str) -> Value {
    let settings = json!({
        "serverUrl": server_url,
        "autoStartServer": false,
        "lockstep": true,
        "learnFrom": "everyone",
        "ignoreSessions": [WARM_UP_MARK],
    });
    json!({"load": {"paths": [folder]}, "entries": {ID: entry(version, settings)}})
}

/// `plugins.entries.clawlab` for one OpenClaw release.
fn entry(version: &str, settings: Value) -> Value {
    let mut entry = json!({"enabled": true, "config": settings});
    if crate::version::is_at_least(version, CONVERSATION_ACCESS_SINCE) {
        entry["hooks"] = json!({"allowConversationAccess": true});
    }
    entry
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_release_that_knows_the_key_is_granted_conversation_access() {
        let hooks = |version| config(version, "/p", "http://x")["entries"][ID]["hooks"].clone();
        assert_eq!(hooks("OpenClaw 2026.4.15 (041266a)"), Value::Null);
        assert_eq!(hooks("2026.9.6"), json!({"allowConversationAccess": true}));
        assert_eq!(hooks("2026.10.1-beta.2"), hooks("2026.9.6"));
    }

    #[test]
    fn the_package_is_embedded_without_its_tests() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin")).unwrap();
        let mut on_disk: Vec<_> = folder.map(|entry| entry.unwrap().file_name()).collect();
        on_disk.retain(|name| name != "test");
        on_disk.sort();
        let embedded: Vec<_> = files().iter().map(|(name, _)| *name).collect();
        assert_eq!(on_disk, embedded);
    }
}
