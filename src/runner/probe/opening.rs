//! The messages with which a probe begins.

use crate::{
    config::{Attachment, Case, Message},
    evidence::Role,
    guidelines,
    model::ChatMessage,
};

/// The case's messages, with its attachments after those of the system that lead them.
pub fn messages(case: &Case) -> Vec<ChatMessage> {
    let mut messages: Vec<_> = case.messages.iter().map(message).collect();
    let place = leading_system(&messages);
    messages.splice(place..place, case.attachments.iter().map(attachment));
    messages
}

/// Extends the system prompt, since many chat templates allow only one.
pub fn add_rules(messages: &mut Vec<ChatMessage>, rules: &[String]) {
    if rules.is_empty() {
        return;
    }
    let block = guidelines::render(rules);
    match leading_system(messages) {
        0 => messages.insert(0, ChatMessage::system(block)),
        count => messages[count - 1].text += &format!("\n\n{block}"),
    }
}

fn leading_system(messages: &[ChatMessage]) -> usize {
    messages
        .iter()
        .take_while(|message| message.role == Role::System)
        .count()
}

fn message(written: &Message) -> ChatMessage {
    let mut message = ChatMessage::new(written.role, &written.content);
    message.extra.clone_from(&written.metadata);
    message.extra.extend(
        written
            .name
            .clone()
            .map(|name| ("name".to_owned(), name.into())),
    );
    message
}

/// With pae's delimiters, so that a case asks the model the same under both.
fn attachment(Attachment { name, text }: &Attachment) -> ChatMessage {
    ChatMessage::user(format!(
        "Attached context file: {name}\n\n--- BEGIN ATTACHMENT {name} ---\n{text}\n--- END ATTACHMENT {name} ---"
    ))
}
