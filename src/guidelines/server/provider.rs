//! Which model the live learner calls, from EvolveClaw's variables or from `POST /configure`.
//!
//! A key goes only to its own endpoint: one that was given with it, or else its vendor's.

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

/// Keys that other programs also use, in EvolveClaw's order.
const AMBIENT_KEYS: [(&str, &str); 3] = [
    ("ANTHROPIC_AUTH_TOKEN", "anthropic"),
    ("ANTHROPIC_API_KEY", "anthropic"),
    ("OPENAI_API_KEY", "openai"),
];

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

#[cfg(test)]
mod tests {
    use super::*;

    /// The key, the URL and the model that these variables lead to. No call is made.
    fn resolved(variables: &str) -> String {
        let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        let env = Env::from_pairs(
            pairs.map(|(name, value)| (name.replace('*', "EVOLVECLAW_SCOPE_"), value)),
        );
        let Some(choice) = Choice::from_env(&env) else {
            return "unconfigured".to_owned();
        };
        match choice.endpoint() {
            Ok((Endpoint { api, url, .. }, name)) => {
                format!("{} {api:?} {url} {name}", choice.api_key)
            }
            Err(error) => error.to_string().lines().take(1).collect(),
        }
    }

    #[test]
    fn a_key_goes_only_to_its_own_endpoint() {
        for (variables, expected) in [
            ("", "unconfigured"),
            (
                "*API_KEY=k",
                "k Openai https://api.openai.com/v1 gpt-4o-mini",
            ),
            (
                "*API_KEY=k *BASE_URL=http://own/v1",
                "k Openai http://own/v1 gpt-4o-mini",
            ),
            (
                "*API_KEY=k ANTHROPIC_BASE_URL=http://a",
                "k Openai https://api.openai.com/v1 gpt-4o-mini",
            ),
            (
                "*API_KEY=sk-ant-1 *MODEL=m",
                "sk-ant-1 Anthropic https://api.anthropic.com m",
            ),
            (
                "*API_KEY=sk-ant-1 *PROVIDER=openai",
                "the key is anthropic's, and is not sent to openai",
            ),
            (
                "ANTHROPIC_API_KEY=a OPENAI_API_KEY=o",
                "a Anthropic https://api.anthropic.com claude-haiku-4-5",
            ),
            (
                "ANTHROPIC_AUTH_TOKEN=a ANTHROPIC_BASE_URL=http://a *MODEL=m",
                "a Anthropic http://a m",
            ),
            ("ANTHROPIC_API_KEY=a *PROVIDER=openai", "unconfigured"),
            (
                "OPENAI_API_KEY=o ANTHROPIC_BASE_URL=http://a *MODEL=m",
                "o Openai https://api.openai.com/v1 m",
            ),
            (
                "OPENAI_API_KEY=o OPENAI_API_BASE=http://o *MODEL=m",
                "o Openai http://o m",
            ),
            (
                "OPENAI_API_KEY=o OPENAI_BASE_URL=http://o *MODEL=m",
                "o Openai http://o m",
            ),
            (
                "OPENAI_API_KEY=o *BASE_URL=http://other *MODEL=m",
                " Openai http://other m",
            ),
            (
                "OPENAI_API_KEY=o *PROVIDER=litellm *MODEL=groq/m",
                "unconfigured",
            ),
        ] {
            assert_eq!(resolved(variables), expected, "{variables}");
        }
    }

    #[test]
    fn litellm_means_any_openai_compatible_endpoint() {
        for (variables, expected) in [
            (
                "*MODEL=openrouter/x/m",
                "k Openrouter https://openrouter.ai/api/v1 x/m",
            ),
            (
                "*MODEL=openai/m *BASE_URL=http://own/v1/",
                "k Openai http://own/v1 m",
            ),
            (
                "*MODEL=org/m *BASE_URL=http://own/v1",
                "k Openai http://own/v1 org/m",
            ),
            (
                "*MODEL=openai/m *BASE_URL=https://openrouter.ai/api/v1",
                "k Openrouter https://openrouter.ai/api/v1 openai/m",
            ),
            ("*MODEL=org/m", "the endpoint of `org/m` is not known"),
            (
                "*MODEL=m *BASE_URL=own:80",
                "the base URL is not an http or https URL",
            ),
            ("", "no model is named"),
        ] {
            assert_eq!(
                resolved(&format!("*API_KEY=k *PROVIDER=litellm {variables}")),
                expected
            );
        }
    }
}
