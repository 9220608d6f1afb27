//! Decides who may call the sidecar: never a web page, and with a token only its holders.

use std::net::IpAddr;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::refusal;
use crate::digest::Digest;

/// Holds the token's hash, since the time that comparing hashes takes tells nothing of the token.
#[derive(Clone, Copy, Debug)]
pub struct Guard(Option<Digest>);

impl Guard {
    pub fn new(token: Option<&str>) -> Self {
        Self(token.map(Digest::of))
    }
}

pub async fn admit(State(Guard(token)): State<Guard>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // A browser adds these itself, and a page cannot take them off. `none` is the address bar.
    let from_page = headers.contains_key(header::ORIGIN)
        || text(headers, "sec-fetch-site").is_some_and(|site| site != "none");
    if from_page {
        return refusal(StatusCode::FORBIDDEN, "web pages may not call the sidecar");
    }
    match token {
        // A page can point its own name at this machine, and is then not cross-origin.
        None if !text(headers, "host").is_none_or(is_local) => refusal(
            StatusCode::FORBIDDEN,
            "without a token the sidecar answers only as localhost or its IP address",
        ),
        Some(token)
            if request.uri().path() != "/health"
                && bearer(headers).map(Digest::of) != Some(token) =>
        {
            let refusal = refusal(
                StatusCode::UNAUTHORIZED,
                "send the sidecar's token as `Authorization: Bearer …`",
            );
            ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
        }
        _ => next.run(request).await,
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = text(headers, "authorization")?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// A name that no web page's owner controls.
fn is_local(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']).to_lowercase();
        name.parse::<IpAddr>().is_ok()
            || ["localhost", "host.docker.internal"].contains(&name.as_str())
    })
}
