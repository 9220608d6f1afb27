//! The HTTP clients, and the URL of an endpoint's calls.

use std::{sync::OnceLock, time::Duration};

use reqwest::{Url, redirect};

use crate::{
    config::Endpoint,
    model::{Fault, FaultKind, wire::Dialect},
};

/// Each is built on first use, since loading the system's certificates is slow.
#[derive(Default)]
pub struct Connections {
    remote: OnceLock<Result<reqwest::Client, String>>,
    local: OnceLock<Result<reqwest::Client, String>>,
}

impl Connections {
    pub fn route(&self, endpoint: &Endpoint) -> Result<(&reqwest::Client, Url), Fault> {
        let unusable = |why: &dyn std::fmt::Display| {
            Fault::new(
                FaultKind::Rejected,
                format!("endpoint `{}` cannot be called: {why}", endpoint.id),
            )
        };
        let mut url = Url::parse(&endpoint.url).map_err(|error| unusable(&error))?;
        url.set_path(&format!(
            "{}{}",
            url.path().trim_end_matches('/'),
            Dialect::of(endpoint).path()
        ));
        let local = url.scheme() == "http"
            && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let slot = if local { &self.local } else { &self.remote };
        let built = slot.get_or_init(|| {
            // A redirect would carry Anthropic's key header to whichever host it names.
            let builder = reqwest::Client::builder()
                .redirect(redirect::Policy::none())
                // HTTP/2 would put every call on one connection, and a server commonly allows 100
                // streams on that. The others would wait, on the agent's clock.
                .http1_only()
                .connect_timeout(Duration::from_secs(15))
                .user_agent(concat!("clawlab/", env!("CARGO_PKG_VERSION")));
            let builder = if local {
                builder.no_proxy().tls_certs_only([])
            } else {
                builder
            };
            builder.build().map_err(|error| error.to_string())
        });
        Ok((built.as_ref().map_err(|error| unusable(error))?, url))
    }
}
