//! Which model the live learner calls, from EvolveClaw's variables or from `POST /configure`.
//!
//! A key goes only to its own endpoint: one that was given with it, or else its vendor's.

#[cfg(test)]
mod tests;
mod variables;

use std::sync::Arc;

use reqwest::Url;

use crate::{
    config::{Api, Endpoint, Env, Model},
    guidelines::{advisor::Advisor, screen::Screen},
    model::Client,
    redact::Redactor,
};

/// By the prefix that LiteLLM and OpenClaw give their models.
const VENDORS: &[(&str, Api, &str)] = &[
    ("anthropic", Api::Anthropic, "https://api.anthropic.com"),
    ("openai", Api::Openai, "https://api.openai.com/v1"),
    (
        "openrouter",
        Api::Openrouter,
        "https://openrouter.ai/api/v1",
    ),
    ("deepseek", Api::Openai, "https://api.deepseek.com/v1"),
    ("gemini", Api::Openai, GEMINI),
    ("google", Api::Openai, GEMINI),
    ("groq", Api::Openai, "https://api.groq.com/openai/v1"),
    ("mistral", Api::Openai, "https://api.mistral.ai/v1"),
    ("xai", Api::Openai, "https://api.x.ai/v1"),
    ("ollama", Api::Openai, "http://127.0.0.1:11434/v1"),
];
const GEMINI: &str = "https://generativelanguage.googleapis.com/v1beta/openai";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProviderError {
    #[error("no model is named\nhelp: set EVOLVECLAW_SCOPE_MODEL, or `scopeModel` in the plugin")]
    NoModel,
    #[error(
        "the base URL is not an http or https URL\nhelp: write it as in https://api.example.com/v1"
    )]
    BadUrl,
    #[error(
        "the endpoint of `{0}` is not known\nhelp: set EVOLVECLAW_SCOPE_BASE_URL, or `scopeBaseUrl` in the plugin, to an OpenAI-compatible one"
    )]
    UnknownVendor(String),
    #[error(
        "the key is {owner}'s, and is not sent to {vendor}\nhelp: set the provider to `{owner}`"
    )]
    ForeignKey { owner: &'static str, vendor: String },
}

/// The body of `POST /configure`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Choice {
    pub provider: String,
    pub model: String,
    /// Empty for an endpoint that needs none.
    pub api_key: String,
    pub base_url: Option<String>,
}

impl Choice {
    /// The key is not tested. `secrets` are masked in traces, as the key is.
    pub fn advisor(&self, secrets: &[String]) -> Result<Advisor, ProviderError> {
        const KEY: &str = "EVOLVECLAW_SCOPE_API_KEY";
        let (mut endpoint, name) = self.endpoint()?;
        let key = self.api_key.trim();
        endpoint.key_variable = (!key.is_empty()).then(|| KEY.to_owned());
        let model = Model {
            id: "learner".parse().expect("a plain word is an id"),
            label: None,
            name: name.to_owned(),
            endpoint: Arc::new(endpoint),
            params: Default::default(),
        };
        let screen = Screen::new(Redactor::new(
            secrets.iter().cloned().chain([key.to_owned()]),
        ));
        let client = Client::new(Env::from_pairs([(KEY, key)]));
        Ok(Advisor::new(client, model, screen))
    }

    /// Where the calls go, and what the model is called there.
    fn endpoint(&self) -> Result<(Endpoint, &str), ProviderError> {
        let known = |name: &str| {
            VENDORS
                .iter()
                .find(|(vendor, ..)| vendor.eq_ignore_ascii_case(name.trim()))
        };
        let model = self.model.trim();
        if model.is_empty() {
            return Err(ProviderError::NoModel);
        }
        let base_url = self
            .base_url
            .as_deref()
            .map(str::trim)
            .filter(|url| !url.is_empty());
        let host = |url: &str| {
            Url::parse(url)
                .ok()
                .filter(|url| url.scheme().starts_with("http"))?
                .host_str()
                .map(str::to_owned)
        };
        let at_openrouter = base_url
            .and_then(host)
            .is_some_and(|host| host == "openrouter.ai");
        // OpenRouter's own names start with a vendor too, and must stay whole.
        let prefixed = model
            .split_once('/')
            .and_then(|(prefix, rest)| Some((known(prefix)?, rest)));
        let prefixed =
            prefixed.filter(|((vendor, ..), _)| !at_openrouter || *vendor == "openrouter");
        let (vendor, name) = match (known(&self.provider), prefixed) {
            (None, Some((vendor, rest))) => (Some(vendor), rest),
            (vendor, _) => (vendor, model),
        };

        let endpoint = match (base_url, vendor) {
            (Some(url), _) if host(url).is_none() => return Err(ProviderError::BadUrl),
            (Some(url), Some(&(id, Api::Anthropic, _))) => Endpoint::new(id, Api::Anthropic, url),
            (Some(url), _) if at_openrouter => Endpoint::new("openrouter", Api::Openrouter, url),
            (Some(url), _) => Endpoint::new("learner", Api::Openai, url),
            (None, Some(&(id, api, url))) => match key_owner(&self.api_key) {
                Some(owner) if owner != id => {
                    return Err(ProviderError::ForeignKey {
                        owner,
                        vendor: id.to_owned(),
                    });
                }
                _ => Endpoint::new(id, api, url),
            },
            (None, None) => return Err(ProviderError::UnknownVendor(model.to_owned())),
        };
        Ok((endpoint, name))
    }
}

fn key_owner(key: &str) -> Option<&'static str> {
    let owners = [
        ("sk-ant-", "anthropic"),
        ("sk-or-", "openrouter"),
        ("sk-proj-", "openai"),
    ];
    owners
        .into_iter()
        .find(|(prefix, _)| key.trim().starts_with(prefix))
        .map(|(_, owner)| owner)
}
