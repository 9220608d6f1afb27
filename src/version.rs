//! OpenClaw's version numbers, which are dates.

pub type Version = [u32; 3];

/// Finds `2026.4.15` in text such as `OpenClaw 2026.4.15-beta.1 (041266a)`.
pub fn find(text: &str) -> Option<Version> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.')
        .find_map(|word| {
            let numbers: Result<Vec<u32>, _> = word.split('.').map(str::parse).collect();
            numbers.ok()?.try_into().ok()
        })
}

/// What is not a version is taken for a build newer than any release.
pub fn is_at_least(text: &str, oldest: Version) -> bool {
    find(text).is_none_or(|version| version >= oldest)
}
