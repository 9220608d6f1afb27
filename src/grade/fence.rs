//! Finds the JSON in a model's reply.

/// The content of the reply's one code fence. A reply with none or several is returned whole.
pub fn unfence(reply: &str) -> &str {
    let mut offset = 0;
    let mut fences = Vec::new();
    for line in reply.split_inclusive('\n') {
        if line.trim_start().starts_with("```") {
            fences.push(offset..offset + line.len());
        }
        offset += line.len();
    }
    match &fences[..] {
        [open, close] => &reply[open.end..close.start],
        _ => reply,
    }
}
