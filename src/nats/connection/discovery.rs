//! The other nodes of a NATS cluster that uses TLS.
//!
//! A server lists them in its greeting, which comes before TLS, and only from version 2.12 on does
//! it list them again inside TLS. Anyone on the way can forge a greeting, so the client library
//! ignores that list. We use it, but only so that a forged entry gets no connection and no secret.

use std::net::IpAddr;

use async_nats::{Client, ServerAddr};

use super::endpoint::Endpoint;

/// The nodes that the greeting lists, if the client has learnt of none by itself.
pub(super) async fn hearsay(client: &Client) -> Vec<ServerAddr> {
    let known = client.server_pool().await.unwrap_or_default();
    if known.iter().any(|server| server.is_discovered) {
        return Vec::new();
    }
    let is_new = |node: &ServerAddr| !known.iter().any(|server| is_same(&server.addr, node));
    // A server lists itself first, and when it is lost it should be the last to be tried.
    let listed = client.server_info().connect_urls.into_iter().rev();
    listed
        .filter_map(|node| Endpoint::parse(&format!("tls://{node}")).ok())
        .map(|node| node.address)
        .filter(is_new)
        .collect()
}

pub(super) fn is_same(first: &ServerAddr, second: &ServerAddr) -> bool {
    (first.host(), first.port()) == (second.host(), second.port())
}

pub(super) fn has_name(server: &ServerAddr) -> bool {
    server.host().parse::<IpAddr>().is_err()
}

/// What the certificate of a node that is known by hearsay must be valid for.
#[derive(Debug, PartialEq)]
pub(super) enum Credential<'a> {
    /// The host that the greeting gives for it.
    OwnHost,
    /// The host that the user gave.
    Host(&'a str),
}

impl<'a> Credential<'a> {
    /// `None` if there is no safe choice. A public authority certifies anybody's own host, so that
    /// is good only under the user's authority. Even then, NATS has nodes that are listed by address
    /// share the name by which the cluster is reached.
    pub(super) fn of(
        nodes: &[ServerAddr],
        given: &'a [Endpoint],
        has_own_authority: bool,
    ) -> Option<Self> {
        let first = &given[0].address;
        let is_one_host = given.iter().all(|url| url.address.host() == first.host());
        let shares_name = is_one_host && has_name(first) && !nodes.iter().any(has_name);
        if has_own_authority && !shares_name {
            return Some(Self::OwnHost);
        }
        is_one_host.then(|| Self::Host(first.host()))
    }
}
