//! Keeps text from files, agents and models from driving the terminal.

use std::borrow::Cow;

/// `text` with its control characters written as escapes, but for line ends and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| matches!(c, '\n' | '\t'))
}

/// As [`printable`], for text that must stay on its line.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    escape(text, |_| false)
}

fn escape(text: &str, allowed: impl Fn(char) -> bool) -> Cow<'_, str> {
    let acts = |c: char| {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let breaks_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
        (c.is_control() || reorders || breaks_xml) && !allowed(c)
    };
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match acts(c) {
            true => escaped.extend(c.escape_default()),
            false => escaped.push(c),
        }
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        let text = "é\u{1b}[2J\r\n\u{202e}";
        assert_eq!(printable(text), "é\\u{1b}[2J\\r\n\\u{202e}");
        assert_eq!(printable_line("a\nb"), "a\\nb");
    }
}
