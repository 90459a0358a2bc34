//! Keeps other web sites from using the server through a visitor's browser.
//!
//! A site can send requests here from its own origin, which `Origin` gives away, or point its own
//! name at this address, which `Host` gives away.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Refusal;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

const ON_EVERY_REPLY: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// What a browser may call this server. The port plays no part, so that it can be forwarded.
pub(crate) struct Hosts {
    listening_on: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    pub(crate) fn new<'a>(listening_on: IpAddr, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            listening_on,
            names: names.chain(["localhost"]).map(str::to_owned).collect(),
        }
    }

    fn include(&self, host: &str) -> bool {
        let authority = host.parse::<Authority>().ok();
        let Some(authority) = authority.filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host().trim_matches(['[', ']']);
        let is_ours = |address: IpAddr| {
            address.is_loopback()
                || address == self.listening_on
                || self.listening_on.is_unspecified()
        };
        name.parse().is_ok_and(is_ours)
            || self.names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let forbidden = |why| Refusal::new(StatusCode::FORBIDDEN, why);
        let host = headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok());
        let host = host.filter(|host| self.include(host)).ok_or_else(|| {
            forbidden("the Host header does not name this server; --allow-host adds a name")
        })?;
        let mut origins = headers.get_all(header::ORIGIN).iter();
        if origins.all(|origin| is_served_by(origin, host)) {
            Ok(())
        } else {
            Err(forbidden("the Origin header names another site"))
        }
    }
}

fn is_served_by(origin: &HeaderValue, host: &str) -> bool {
    let parts = origin.to_str().ok().and_then(|text| text.split_once("://"));
    matches!(parts, Some(("http" | "https", site)) if site.eq_ignore_ascii_case(host))
}

pub(super) async fn refuse_other_sites(
    State(hosts): State<Arc<Hosts>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match hosts.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in ON_EVERY_REPLY {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_ours_only_if_we_listen_on_it() {
        for (listening_on, is_ours) in [
            ("127.0.0.1", false),
            ("192.0.2.8", false),
            ("192.0.2.7", true),
            ("0.0.0.0", true),
        ] {
            let hosts = Hosts::new(listening_on.parse().unwrap(), [].into_iter());
            assert_eq!(hosts.include("192.0.2.7:8080"), is_ours, "{listening_on}");
            assert!(hosts.include("[::1]:8080"));
            assert!(!hosts.include("elsewhere.example:8080"));
        }
    }
}
