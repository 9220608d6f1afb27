//! Shortens long text, always saying so and always keeping both ends.

use std::borrow::Cow;

/// `text`, or about `max` bytes of its start and end around a note of what is missing.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(max / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - max / 2)..];
    let missing = text.len() - head.len() - tail.len();
    format!("{head}[… truncated: {missing} bytes left out …]{tail}").into()
}

/// The most that each text may take so that all fit in `budget`. Short texts stay whole and leave
/// their room to the long ones.
pub fn fair_share(lengths: impl Iterator<Item = usize>, mut budget: usize) -> usize {
    let mut lengths: Vec<_> = lengths.collect();
    lengths.sort_unstable();
    for (done, &length) in lengths.iter().enumerate() {
        let share = budget / (lengths.len() - done);
        if length > share {
            return share;
        }
        budget -= length;
    }
    usize::MAX
}

/// A short quotation on one line, for a check's message.
pub fn quote(text: &str) -> String {
    format!("{:?}", clip(text.trim(), 240))
}

/// The first few of `items`, and how many more there are.
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown: Vec<_> = items
        .iter()
        .take(SHOWN)
        .map(|item| clip(item.as_ref(), 240))
        .collect();
    match items.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown.join(", "),
        all => format!("{} and {} more", shown.join(", "), all - SHOWN),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_both_ends_and_whole_characters() {
        assert_eq!(clip("éééééé", 12), "éééééé");
        assert_eq!(clip("éééééé", 6), "é[… truncated: 8 bytes left out …]é");
    }

    #[test]
    fn short_texts_leave_their_room_to_long_ones() {
        assert_eq!(fair_share([500, 10, 900].into_iter(), 210), 100);
        assert_eq!(fair_share([5, 10].into_iter(), 15), usize::MAX);
    }
}
