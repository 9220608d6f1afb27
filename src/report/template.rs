//! Renders the templates that are built into the binary.

use minijinja::{AutoEscape, Environment, UndefinedBehavior, value::Serde};
use serde::Serialize;

/// Renders HTML or SVG, escaping every value that the template does not mark as safe.
pub fn render(source: &'static str, context: &impl Serialize) -> String {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment
        .render_str(source, Serde(context))
        .expect("a built-in template fits its context")
}
