//! `configs/endpoints.yaml`: the providers besides OpenRouter.

use std::{num::NonZeroU32, sync::Arc};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Source, check_url, check_variable};
use crate::{
    config::{
        Api, Endpoint, Env, Prices, Problem, Version, suggest,
        yaml::{Document, Findings},
    },
    id::Id,
};

/// Where models are served, for a model's or judge's `endpoint`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EndpointsFile {
    #[serde(rename = "schema_version")]
    _version: Version,
    /// By name. An entry named `openrouter` adds to the built-in one.
    endpoints: IndexMap<Id, WrittenEndpoint>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenEndpoint {
    /// The protocol; `openai` unless set.
    api: Option<Api>,
    /// What precedes `/chat/completions` or, for Anthropic, `/v1/messages`.
    url: Option<String>,
    /// The variable that holds the key. Leave it out if the server needs none.
    key_variable: Option<String>,
    /// By the provider's name for the model.
    #[serde(default)]
    prices: IndexMap<String, Prices>,
    /// In tokens.
    context_window: Option<NonZeroU32>,
}

/// The endpoints that a project's models may name.
#[derive(Debug)]
pub struct Endpoints {
    known: IndexMap<String, Arc<Endpoint>>,
    /// The file is broken, so a name that is not known may yet be in it.
    incomplete: bool,
}

impl Endpoints {
    /// The built-in endpoints, and those of `source` if the file exists.
    pub fn load(source: Option<Source>, env: &Env, findings: &mut Findings) -> Self {
        let built_in = [Endpoint::openrouter(env), Endpoint::scripted()];
        let mut endpoints = Self {
            known: built_in
                .map(|endpoint| (endpoint.id.clone(), Arc::new(endpoint)))
                .into(),
            incomplete: false,
        };
        let errors = findings.errors.len();
        if let Some(mut doc) = source.and_then(|source| source.parse(findings))
            && let Some(file) = doc.read::<EndpointsFile>()
        {
            for (id, written) in file.endpoints {
                let endpoint = resolve(&mut doc, &id, written, env);
                endpoints.known.insert(id.to_string(), Arc::new(endpoint));
            }
        }
        endpoints.incomplete = findings.errors.len() > errors;
        endpoints
    }

    /// OpenRouter unless `name` is given.
    pub fn get(&self, name: Option<&str>) -> Result<Arc<Endpoint>, Problem> {
        let name = name.unwrap_or("openrouter");
        self.known.get(name).cloned().ok_or_else(|| {
            let help = format!(
                "{} (others go in configs/endpoints.yaml)",
                suggest(name, self.known.keys())
            );
            Problem::new(format!("there is no endpoint `{name}`"), help)
        })
    }

    /// The endpoint that `key` names.
    pub fn at(&self, doc: &mut Document, key: &str, name: Option<&str>) -> Option<Arc<Endpoint>> {
        match self.get(name) {
            Err(_) if self.incomplete => None,
            found => doc.ok(key, found),
        }
    }

    pub fn key_variables(&self) -> impl Iterator<Item = &str> {
        self.known
            .values()
            .filter_map(|endpoint| endpoint.key_variable.as_deref())
    }
}

fn resolve(doc: &mut Document, id: &str, written: WrittenEndpoint, env: &Env) -> Endpoint {
    let key = format!("endpoints.{id}");
    let base = match (id, &written.url) {
        ("scripted", _) => {
            doc.error(&key, "`scripted` is built in", "choose another name");
            Endpoint::scripted()
        }
        ("openrouter", _) => Endpoint::openrouter(env),
        (_, url) => {
            if url.is_none() {
                doc.error(
                    &key,
                    "the key `url` is missing",
                    "add one, as in `url: http://localhost:8080/v1`",
                );
            }
            Endpoint::new(id, Api::Openai, "")
        }
    };
    if let Some(url) = &written.url {
        check_url(doc, &format!("{key}.url"), url);
        if url.trim_end_matches('/').ends_with("/chat/completions")
            || url.trim_end_matches('/').ends_with("/messages")
        {
            doc.error(
                &format!("{key}.url"),
                "this is the URL of one call",
                "end it before `/chat/completions` or `/messages`",
            );
        }
    }
    if let Some(name) = &written.key_variable {
        check_variable(doc, &format!("{key}.key_variable"), name);
    }
    for (model, prices) in &written.prices {
        if [
            Some(prices.input),
            Some(prices.output),
            prices.cache_read,
            prices.cache_write,
            prices.cache_write_1h,
        ]
        .into_iter()
        .flatten()
        .any(|price| price < 0.0)
        {
            doc.error(
                &format!("{key}.prices.{model}"),
                "a price is negative",
                "give US dollars per million tokens",
            );
        }
    }
    Endpoint {
        key_variable: written.key_variable.or(base.key_variable),
        prices: written.prices,
        context_window: written.context_window.map(u32::from),
        ..Endpoint::new(
            id,
            written.api.unwrap_or(base.api),
            &written.url.unwrap_or(base.url),
        )
    }
}
