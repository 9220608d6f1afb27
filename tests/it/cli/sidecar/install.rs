//! `clawlab plugin install` and `uninstall`.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{run, succeed};
use crate::support::sidecar::clawlab_in;

const TYPED: &str = "\u{feff}// My assistant\r\n{\r\n\tgateway: { port: 0x4965, name: 'café' }, /* why */\r\n\tplugins: {\r\n\t\tallow: ['telegram'],\r\n\t\tentries: {},\r\n\t},\r\n}\r\n";

fn home_with(config: &str) -> (TempDir, PathBuf) {
    let home = TempDir::with_prefix("my \"home\" ").unwrap();
    let file = home.path().join(".openclaw/openclaw.json");
    clawlab::files::write_atomic(&file, config).unwrap();
    (home, file)
}

fn install(home: &TempDir, version: &str) -> String {
    succeed(
        home.path(),
        &["plugin", "install", "--openclaw-version", version],
    )
}

fn parsed(file: &Path) -> Value {
    json5::from_str(&clawlab::files::read_text(file).unwrap()).unwrap()
}

#[test]
fn install_adds_only_its_own_settings_and_uninstall_gives_the_file_back() {
    let (home, file) = home_with(TYPED);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    install(&home, "2026.9.6");

    let (text, plugins) = (
        fs::read_to_string(&file).unwrap(),
        &parsed(&file)["plugins"],
    );
    assert!(
        text.starts_with(TYPED.split("'telegram'").next().unwrap()),
        "{text}"
    );
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert_eq!(plugins["allow"], json!(["telegram", "clawlab"]));
    assert!(
        Path::new(plugins["load"]["paths"][0].as_str().unwrap())
            .join("index.js")
            .is_file()
    );
    let entry = &plugins["entries"]["clawlab"];
    assert_eq!(entry["hooks"], json!({"allowConversationAccess": true}));
    assert_eq!(entry["config"]["binaryPath"], env!("CARGO_BIN_EXE_clawlab"));
    let backup = file.with_extension("json.clawlab-1.bak");
    assert_eq!(fs::read_to_string(&backup).unwrap(), TYPED);
    for private in [&file, &backup] {
        assert_eq!(
            fs::metadata(private).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }

    assert!(install(&home, "2026.9.6").contains("already"));
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
    fs::write(home.path().join("mine.md"), "- Mine.").unwrap();
    succeed(home.path(), &["guidelines", "import", "mine.md"]);
    assert!(Path::new(entry["config"]["dataDir"].as_str().unwrap()).is_dir());

    succeed(home.path(), &["plugin", "uninstall"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), TYPED);
    assert!(!home.path().join(".openclaw/clawlab/plugin").exists());
    assert!(succeed(home.path(), &["guidelines", "list"]).contains("Mine."));
}

#[test]
fn what_the_user_changed_after_installing_survives_an_update_and_the_removal() {
    for original in [
        TYPED,
        "{gateway: {name: 'café'}}",
        r#"{"gateway": {"name": "café"}, "plugins": {"allow": []}}"#,
    ] {
        let (home, file) = home_with(original);
        let mut expected = parsed(&file);
        install(&home, "2026.9.6");
        let edited = fs::read_to_string(&file)
            .unwrap()
            .replace("café", "thé")
            .replace("\"binaryPath\"", "maxGuidelines: 9, \"binaryPath\"");
        fs::write(&file, edited).unwrap();

        install(&home, "2026.4.15");
        let plugins = &parsed(&file)["plugins"];
        assert_eq!(plugins["entries"]["clawlab"]["config"]["maxGuidelines"], 9);
        assert_eq!(
            plugins["entries"]["clawlab"]["hooks"]["allowConversationAccess"],
            Value::Null
        );
        assert_ne!(
            plugins["allow"],
            json!(["clawlab"]),
            "an empty list allows all plugins"
        );
        succeed(home.path(), &["plugin", "uninstall"]);
        expected["gateway"]["name"] = "thé".into();
        assert_eq!(parsed(&file), expected);
    }
}

#[test]
fn the_version_is_asked_of_openclaw_and_a_linked_file_stays_linked() {
    let (home, file) = home_with("{meta: {lastTouchedVersion: '2026.9.6'}}");
    let (program, link) = (home.path().join("openclaw"), home.path().join("link.json"));
    fs::write(&program, "#!/bin/sh\necho 'OpenClaw 2026.4.15 (041266a)'\n").unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    symlink(&file, &link).unwrap();
    let mut command = clawlab_in(home.path());
    command
        .args(["plugin", "install"])
        .env("PATH", home.path())
        .env("OPENCLAW_CONFIG_PATH", &link);
    assert!(command.output().unwrap().status.success());
    let entry = &parsed(&file)["plugins"]["entries"]["clawlab"];
    assert_eq!(
        (&entry["enabled"], &entry["hooks"], link.is_symlink()),
        (&json!(true), &Value::Null, true)
    );
}

#[test]
fn a_file_that_cannot_be_edited_is_left_alone() {
    for (config, version, expected) in [
        ("{\n gateway: {", "2026.9.6", "not JSON5"),
        ("{plugins: []}", "2026.9.6", "`plugins` is not of the type"),
        ("{}", "latest", "--openclaw-version"),
    ] {
        let (home, file) = home_with(config);
        let (code, text) = run(
            home.path(),
            &["plugin", "install", "--openclaw-version", version],
        );
        assert!(code == 2 && text.contains(expected), "{text}");
        assert_eq!(fs::read_to_string(&file).unwrap(), config);
        assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
    }
}
