//! Reads the learner's model and key from EvolveClaw's variables.

use super::{Choice, key_owner};
use crate::config::Env;

/// Keys that other programs also use, in EvolveClaw's order.
const AMBIENT_KEYS: [(&str, &str); 3] = [
    ("ANTHROPIC_AUTH_TOKEN", "anthropic"),
    ("ANTHROPIC_API_KEY", "anthropic"),
    ("OPENAI_API_KEY", "openai"),
];

impl Choice {
    /// What the variables choose. `None` leaves the choice to `/configure`.
    pub fn from_env(env: &Env) -> Option<Self> {
        let own = |name: &str| {
            env.get(&format!("EVOLVECLAW_SCOPE_{name}"))
                .map(str::to_owned)
        };
        let (provider, model, base_url) = (
            own("PROVIDER").map(|name| name.to_lowercase()),
            own("MODEL"),
            own("BASE_URL"),
        );
        let vendor = match provider.as_deref() {
            Some("litellm") => Some(
                model
                    .as_deref()
                    .and_then(|m| m.split_once('/'))
                    .map_or("", |(prefix, _)| prefix),
            ),
            other => other,
        };
        // The first is LiteLLM's spelling, the second that of the vendors' own clients.
        let vendor_url = |vendor: &str| {
            let names =
                ["API_BASE", "BASE_URL"].map(|name| format!("{}_{name}", vendor.to_uppercase()));
            names
                .iter()
                .find_map(|name| env.get(name))
                .map(str::to_owned)
        };
        let (api_key, vendor) = match own("API_KEY") {
            Some(key) => {
                let owner = key_owner(&key).filter(|_| base_url.is_none());
                (key, vendor.or(owner).unwrap_or("openai"))
            }
            None => {
                let fits = |owner| {
                    vendor.is_none_or(|vendor| vendor == owner)
                        && (base_url.is_none() || base_url == vendor_url(owner))
                };
                let ambient = AMBIENT_KEYS.into_iter().filter(|&(_, owner)| fits(owner));
                let ambient = ambient
                    .filter_map(|(name, owner)| Some((env.get(name)?.to_owned(), owner)))
                    .next();
                // A model at an address of its own, as on this machine, may need no key.
                let keyless = base_url.is_some() && model.is_some();
                ambient.or(keyless.then(|| (String::new(), vendor.unwrap_or("openai"))))?
            }
        };
        let default_model = match vendor {
            "anthropic" => "claude-haiku-4-5",
            "openai" => "gpt-4o-mini",
            "openrouter" => "openai/gpt-4o-mini",
            _ => "",
        };
        Some(Self {
            base_url: base_url.or_else(|| vendor_url(vendor)),
            provider: provider.clone().unwrap_or_else(|| vendor.to_owned()),
            model: model.clone().unwrap_or_else(|| default_model.to_owned()),
            api_key,
        })
    }
}
