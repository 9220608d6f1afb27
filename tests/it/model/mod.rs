//! The client and the proxy, as a library, against the mock provider.

mod client;
mod contracts;
mod proxy;

use std::sync::Arc;

use clawlab::{
    config::{Api, Endpoint, Env, Model},
    model::Client,
};

use crate::support::provider::Provider;

const BOTH_FORMATS: [Api; 2] = [Api::Openrouter, Api::Anthropic];

fn connect(provider: &Provider, api: Api) -> (Client, Model) {
    let id = serde_json::to_value(api).unwrap();
    let endpoint = Endpoint {
        key_variable: Some("OPENROUTER_API_KEY".to_owned()),
        ..Endpoint::new(id.as_str().unwrap(), api, &provider.url())
    };
    let model = Model {
        id: "subject".parse().unwrap(),
        label: None,
        name: "anthropic/claude-test".to_owned(),
        endpoint: Arc::new(endpoint),
        params: Default::default(),
    };
    (Client::new(Env::from_pairs(provider.env())), model)
}
