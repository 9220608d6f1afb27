//! Takes out of a prompt what differs between two runs of the same trial: times and ids.

use std::sync::LazyLock;

use regex::Regex;
use similar::{ChangeTag, TextDiff};

const DAY: &str = r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +";
const MONTH: &str = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const SHOWN_LINES: usize = 6;
const SHOWN_CHARS: usize = 160;

static VARYING: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: [AP]M)?(?: UTC(?: [0-9]{4})?)?";
    let shapes = [
        // OpenClaw's line of host, kernel and session, which no user writes.
        r"(?m:^Runtime: .*\|.*$)",
        r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        // Host names, tokens and times in milliseconds. A SHA-256 is longer, and is content.
        r"(?-u:\b)[0-9a-f]{12,40}(?-u:\b)",
        &format!(r"(?:{DAY})?[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:[T ]{clock})?"),
        &format!(
            r"(?:{DAY})?{MONTH} +[0-9]{{1,2}}(?:(?:st|nd|rd|th)?, [0-9]{{4}}(?:(?: -|,| at) {clock})?| {clock})"
        ),
        r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?",
        r"[0-9]+\.[0-9]+ ?s(?:econds)?(?-u:\b)|[0-9.]+ ?ms(?-u:\b)",
        r#"(?:[a-z]Ms|(?-u:\b)pid)[\\": ]+[0-9.]+"#,
    ];
    Regex::new(&shapes.join("|")).expect("the shapes are fixed")
});

/// Lines end in LF alone, as they do after a checkout on any system.
pub fn stable(text: &str) -> String {
    VARYING
        .replace_all(&text.replace('\r', ""), "<varies>")
        .into_owned()
}

/// The first lines in which `now` differs from `then`, each on a line of its own.
pub fn differences(then: &str, now: &str) -> String {
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(then, now);
    let changes = diff
        .iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal);
    let mut lines: Vec<_> = changes
        .map(|change| {
            format!(
                "\n  {} {:.SHOWN_CHARS$}",
                change.tag(),
                change.value().trim_end()
            )
        })
        .collect();
    if let Some(more @ 1..) = lines.len().checked_sub(SHOWN_LINES) {
        lines.splice(SHOWN_LINES.., [format!("\n  and {more} more lines")]);
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_ids_make_no_difference() {
        for (then, now) in [
            (
                "Runtime: agent=a | host=one | os=Linux 6.1",
                "Runtime: agent=a | host=two | os=Linux 5.4",
            ),
            (
                "[Sat 2027-01-02 09:41 UTC] Hi",
                "[Mon 2028-11-20 23:05 UTC] Hi",
            ),
            (
                "Sat Jan  2 09:41:07 UTC 2027",
                "Wed Nov 21 23:05:59 UTC 2029",
            ),
            (
                "Saturday, January 2nd, 2027 - 9:41 AM",
                "Monday, May 31st, 2027 - 11:00 PM",
            ),
            ("node 5 Jan  2 09:41 a.txt", "node 5 Oct 30 10:02 a.txt"),
            (
                "memory/2027-01-02.md at 2027-01-02T09:41:07.123Z",
                "memory/2027-03-04.md at 2027-03-04T10:00:00.5Z",
            ),
            (
                "id 0a1b2c3d-0000-4000-8000-0123456789ab",
                "id ffffffff-1111-4111-9111-ba9876543210",
            ),
            ("<data-0123456789012345>", "<data-abcdef0123456789>"),
            (
                r#"{\"tookMs\": 12} in 0.31s, 7 ms"#,
                r#"{\"tookMs\": 340} in 12.02s, 19 ms"#,
            ),
        ] {
            assert_eq!(stable(then), stable(now));
        }
    }

    #[test]
    fn anything_else_does() {
        for (then, now) in [
            ("total 1250.40", "total 1250.41"),
            ("meet at 09:30", "meet at 10:30"),
            ("due on March 3", "due on March 4"),
            ("Runtime: keep it short", "Runtime: take your time"),
            (&"a".repeat(64), &"b".repeat(64)),
        ] {
            assert_ne!(stable(then), stable(now));
        }
    }

    #[test]
    fn differences_are_the_changed_lines() {
        assert_eq!(differences("a\nb\nc\n", "a\nB\nc\n"), "\n  - b\n  + B");
        assert!(differences("", &"x\n".repeat(10)).ends_with("and 4 more lines"));
    }
}
