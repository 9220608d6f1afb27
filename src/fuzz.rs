//! A fuzz target for each parser that clawlab wrote itself. `scripts/fuzz` runs them.
//!
//! A target panics where an invariant breaks. The tests run each on its seeds.

use std::path::Path;

use bytes::BytesMut;
use serde_json::Value;

use crate::{
    agents::capture::case::{Conversation, store::entries_in},
    config::{ConfigError, check::Check, load::pinchbench::parse_task, yaml},
    grade::judge::verdict::Verdict,
    guidelines::{GuidelineFile, file::list},
    model::wire::Dialect,
    runner::container::frame::Frame,
    workspace::Tree,
};

/// Returns whether its parser accepted the input.
type Target = fn(&[u8]) -> bool;

/// Each has its seeds in `tests/seeds/NAME`.
const TARGETS: [(&str, Target); 8] = [
    ("yaml", yaml_tree),
    ("checks", checks),
    ("guidelines", guidelines),
    ("pinchbench", pinchbench),
    ("verdict", verdict),
    ("frames", frames),
    ("wire", wire),
    ("conversation", conversation),
];

/// libFuzzer's entry, for the target that `FUZZ_TARGET` names.
///
/// # Safety
/// `data` points to `size` bytes.
#[cfg(fuzzing)]
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    static TARGET: std::sync::LazyLock<Target> = std::sync::LazyLock::new(|| {
        let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
        let found = TARGETS.iter().find(|(name, _)| *name == wanted);
        found.expect("FUZZ_TARGET names a target").1
    });
    // SAFETY: the caller's promise.
    TARGET(unsafe { std::slice::from_raw_parts(data, size) });
    0
}

/// The value, unless it is refused with a line or a file, and a fix.
fn explained<T>(outcome: Result<T, ConfigError>) -> Option<T> {
    let check = |error: &ConfigError| {
        assert!(!error.problems.is_empty());
        for problem in &error.problems {
            assert!(
                problem.file.is_some() && !problem.help.is_empty(),
                "{problem:?}"
            );
        }
    };
    outcome.inspect_err(check).ok()
}

/// What YAML gives reads back the same.
fn yaml_tree(data: &[u8]) -> bool {
    let Some(value) = explained(yaml::from_str::<Value>(&String::from_utf8_lossy(data))) else {
        return false;
    };
    let written = flow(&value);
    assert_eq!(yaml::from_str(&written), Ok(value), "{written}");
    true
}

/// JSON, but for what YAML forbids in it: some characters, and a long key without a `?`.
fn flow(value: &Value) -> String {
    let escape = |c: char| match c {
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    let entry =
        |(key, item): (&String, _)| format!("? {} : {}", flow(&key.as_str().into()), flow(item));
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(",")),
        Value::Object(fields) => {
            format!("{{{}}}", Vec::from_iter(fields.iter().map(entry)).join(","))
        }
        scalar => scalar.to_string().chars().map(escape).collect(),
    }
}

/// The deserializer's mending, its enums, and the limits on expressions and schemas.
fn checks(data: &[u8]) -> bool {
    let checks = explained(yaml::from_str::<Vec<Check>>(&String::from_utf8_lossy(data)));
    checks.is_some_and(|checks| {
        assert!(checks.iter().all(|check| !check.kind().is_empty()));
        true
    })
}

/// A rule that is written out again stays one rule, and takes no other with it.
fn guidelines(data: &[u8]) -> bool {
    let rules = |text: &str| GuidelineFile::parse(Path::new("rules"), text)?.texts();
    let Ok(read) = rules(&String::from_utf8_lossy(data)) else {
        return false;
    };
    let written = list(read.iter());
    assert_eq!(
        rules(&written).map(|again| again.len()).ok(),
        Some(read.len()),
        "{written:?}"
    );
    true
}

fn pinchbench(data: &[u8]) -> bool {
    let Some(case) = explained(parse_task(&String::from_utf8_lossy(data))) else {
        return false;
    };
    assert!(!case.turns.is_empty());
    assert!(
        case.imported
            .is_some_and(|task| (0.0..=1.0).contains(&task.judge_weight))
    );
    for (path, _) in case.overlay.iter() {
        assert_eq!(Tree::normalize(path).as_deref(), Some(path));
    }
    true
}

/// A verdict is in range and reads back, and is never taken from the evidence.
fn verdict(data: &[u8]) -> bool {
    let reply = String::from_utf8_lossy(data);
    let Ok(verdict) = Verdict::read(&reply, "") else {
        return false;
    };
    assert!((0.0..=10.0).contains(&verdict.overall.score));
    assert!(Verdict::read(&reply, &reply).is_err());
    let written = serde_json::json!(verdict).to_string();
    assert_eq!(Verdict::read(&written, "").ok(), Some(verdict));
    true
}

/// The same frames come out however the bytes arrive, and each reads back.
fn frames(data: &[u8]) -> bool {
    let decode = |bytes: &[u8], chunk: usize| {
        let (mut buffer, mut frames) = (BytesMut::new(), Vec::new());
        for piece in bytes.chunks(chunk) {
            buffer.extend_from_slice(piece);
            while let Some(frame) = Frame::decode(&mut buffer).transpose() {
                match frame {
                    Ok(frame) => frames.push(frame),
                    Err(_) => return frames,
                }
            }
        }
        frames
    };
    let frames = decode(data, usize::MAX);
    assert_eq!(decode(data, 3), frames);
    let written: Vec<u8> = frames.iter().flat_map(Frame::encode).flatten().collect();
    assert_eq!(decode(&written, usize::MAX), frames);
    !frames.is_empty()
}

/// A provider's reply says the same once the proxy has written it anew, streamed or not.
fn wire(data: &[u8]) -> bool {
    let mut accepted = false;
    for dialect in [Dialect::OpenAi, Dialect::Anthropic] {
        if let Ok(request) = serde_json::from_slice(data) {
            accepted |= !dialect.read_request(&request).messages.is_empty();
        }
        let reading = dialect.read_reply(data);
        if !reading.whole || reading.error.is_some() {
            continue;
        }
        accepted = true;
        let names = |reply: &crate::model::ChatReply| {
            Vec::from_iter(reply.tool_calls.iter().map(|call| call.name.clone()))
        };
        for streamed in [false, true] {
            let again = dialect.read_reply(
                dialect
                    .write_reply(&reading.reply, "m", streamed)
                    .as_bytes(),
            );
            assert!(again.whole && again.error.is_none());
            assert_eq!(again.reply.text, reading.reply.text);
            assert_eq!(names(&again.reply), names(&reading.reply));
        }
    }
    accepted
}

/// A transcript's branch ends, whatever its entries point to, and gives no empty turn.
fn conversation(data: &[u8]) -> bool {
    let entries = entries_in(data);
    let turns = Conversation::new(String::new(), None, &entries).turns;
    assert!(turns.len() <= entries.len());
    assert!(turns.iter().all(|turn| !turn.text.trim().is_empty()));
    !turns.is_empty()
}

#[test]
fn every_seed_is_accepted_and_keeps_its_invariants() {
    for (name, target) in TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/seeds")
            .join(name);
        for seed in std::fs::read_dir(folder).unwrap() {
            let path = seed.unwrap().path();
            assert!(target(&std::fs::read(&path).unwrap()), "{}", path.display());
        }
    }
}
