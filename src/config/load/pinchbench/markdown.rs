//! The parts of a task's Markdown file.

use std::collections::HashMap;

/// The YAML that opens the file, and what follows it.
pub fn front_matter(text: &str) -> Option<(&str, &str)> {
    text.split_once("\n---\n")
        .filter(|_| text.starts_with("---"))
}

/// The text under each `## ` heading. PinchBench's own loader also splits inside code fences,
/// which cuts one prompt short.
pub fn sections(body: &str) -> HashMap<&str, String> {
    let mut sections = HashMap::<_, String>::new();
    let (mut heading, mut fenced) = ("", false);
    for line in body.split_inclusive('\n') {
        if let Some(info) = line.trim().strip_prefix("```") {
            fenced = !fenced || !info.is_empty();
        }
        match line.strip_prefix("## ").filter(|_| !fenced) {
            Some(name) => heading = name.trim(),
            None => sections.entry(heading).or_default().push_str(line),
        }
    }
    sections
}

pub fn python_fence(section: &str) -> Option<&str> {
    Some(
        section
            .split_once("```python")?
            .1
            .split_once("```")?
            .0
            .trim(),
    )
}
