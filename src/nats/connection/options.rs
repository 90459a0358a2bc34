//! How to reach a NATS server.

use std::fmt;
use std::future::ready;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use async_nats::{Auth, ConnectError, ConnectErrorKind, ConnectOptions, ServerAddr};
use futures::StreamExt;
use futures::future::{Either, select};
use futures::stream::FuturesUnordered;
use tokio::time::{sleep, timeout};

use super::Connection;
use super::discovery::{self, Credential};
use super::endpoint::{Endpoint, SignIn};
use super::failover::Failover;
use crate::nats::notices::Notices;
use crate::nats::{Cluster, Error, ErrorKind};

/// For the whole of [`Options::connect`], however many servers and addresses there are.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// For one address of one server. It leaves time for a host's second address.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(2);
/// If TLS is demanded, a server that has not let us in by then may be waiting for it.
const TLS_FIRST_DELAY: Duration = Duration::from_millis(250);
/// A server that vanishes without a word is given up after three of these, which is within the
/// patience of our peers. The client's default is a minute.
const PING_INTERVAL: Duration = Duration::from_secs(1);

/// A server's address and what is needed to connect. `Debug` shows none of it.
#[derive(Clone)]
#[must_use]
pub struct Options {
    urls: String,
    token: Option<String>,
    credentials: Option<PathBuf>,
    root_certificate: Option<PathBuf>,
    client_certificate: Option<(PathBuf, PathBuf)>,
    notices: Notices,
}

impl Options {
    /// The server at `url`, such as `nats://host:4222`, or any of several, separated by commas.
    ///
    /// `tls://` demands TLS. A URL may hold `user:password@` or `token@`. If the URLs of a list
    /// differ in that, each server gets only its own, and no server outside the list is used.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            urls: url.into(),
            token: None,
            credentials: None,
            root_certificate: None,
            client_certificate: None,
            notices: Notices::new(|notice| tracing::warn!("{notice}")),
        }
    }

    /// Signs in with a token.
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.token = Some(token.into());
        self
    }

    /// Signs in with a `.creds` file.
    pub fn credentials_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.credentials = Some(path.into());
        self
    }

    /// Demands TLS, and trusts the certificate authority in this PEM file.
    pub fn root_certificate(mut self, path: impl Into<PathBuf>) -> Self {
        self.root_certificate = Some(path.into());
        self
    }

    /// Demands TLS, and presents the certificate and key in these PEM files.
    pub fn client_certificate(
        mut self,
        certificate: impl Into<PathBuf>,
        key: impl Into<PathBuf>,
    ) -> Self {
        self.client_certificate = Some((certificate.into(), key.into()));
        self
    }

    /// Hears of trouble that the cluster works around, such as a lost connection or a skipped
    /// message. By default notices are `tracing` warnings.
    pub fn on_notice(mut self, hear: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.notices = Notices::new(hear);
        self
    }

    /// Connects to whichever server answers first, or fails within three seconds. Once connected,
    /// it reconnects by itself for as long as it is in use, to the other servers of the list or of
    /// the NATS cluster too.
    pub async fn connect(self) -> Result<Cluster, Error> {
        let endpoints = Endpoint::parse_list(&self.urls)?;
        let mut connection = self.first_to_answer(&endpoints, None).await?;
        let uses_tls = self.demands_tls(&endpoints) || connection.client.server_info().tls_required;
        if uses_tls && self.may_leave(&endpoints) {
            connection = self.with_other_nodes(connection, &endpoints).await?;
        }
        let urls: Vec<_> = endpoints.iter().map(|e| e.address.as_url_str()).collect();
        let (connection, notices) = (Arc::new(connection), self.notices);
        Ok(Cluster::new(connection, &urls.join(","), notices))
    }

    fn demands_tls(&self, endpoints: &[Endpoint]) -> bool {
        self.root_certificate.is_some()
            || self.client_certificate.is_some()
            || endpoints.iter().any(|e| e.address.tls_required())
    }

    /// Whether it is clear which secret a server outside the list should get.
    fn may_leave(&self, endpoints: &[Endpoint]) -> bool {
        self.credentials.is_some() || are_alike(endpoints)
    }

    /// Adds the nodes that the client library will not use by itself.
    async fn with_other_nodes(
        &self,
        mut connection: Connection,
        endpoints: &[Endpoint],
    ) -> Result<Connection, Error> {
        let nodes = discovery::hearsay(&connection.client).await;
        match Credential::of(&nodes, endpoints, self.root_certificate.is_some()) {
            _ if nodes.is_empty() => return Ok(connection),
            None => return Ok(connection),
            Some(Credential::OwnHost) => {}
            // A client takes that setting only before it connects.
            Some(Credential::Host(host)) => {
                drop(connection);
                connection = self.first_to_answer(endpoints, Some(host)).await?;
            }
        }
        let given = endpoints.iter().map(|e| e.address.clone());
        let servers: Vec<ServerAddr> = given.chain(nodes).collect();
        let added = connection.client.set_server_pool(servers).await;
        added.map_err(Error::connection)?;
        Ok(connection)
    }

    /// With a `certified_host`, every server's certificate must be valid for that.
    async fn first_to_answer(
        &self,
        endpoints: &[Endpoint],
        certified_host: Option<&str>,
    ) -> Result<Connection, Error> {
        let urls = endpoints.iter().map(|e| e.address.as_url_str());
        let demands_tls = self.demands_tls(endpoints);
        let mut attempts = FuturesUnordered::new();
        for (first, url) in urls.enumerate() {
            let usual = self
                .attempt(endpoints, first, certified_host, false)
                .await?;
            let tls_first = self.attempt(endpoints, first, certified_host, true).await?;
            let tls_first = demands_tls.then_some(tls_first);
            attempts.push(async move {
                let connected = timeout(CONNECT_TIMEOUT, either_handshake(usual, tls_first)).await;
                let connected = connected.unwrap_or(Err(ConnectErrorKind::TimedOut.into()));
                connected.map_err(|cause| {
                    if !demands_tls && heard_nothing(&cause) {
                        format!("at {url}: {cause} (a server that waits for TLS needs tls://)")
                    } else {
                        format!("at {url}: {cause}")
                    }
                })
            });
        }
        let mut failures = Vec::new();
        while let Some(attempt) = attempts.next().await {
            match attempt {
                Ok(connection) => return Ok(connection),
                Err(failure) => failures.push(failure),
            }
        }
        Err(Error::new(
            ErrorKind::Connection,
            format_args!(
                "cannot connect to the NATS server {}",
                failures.join("; nor ")
            ),
        ))
    }

    /// Prepares a connection that begins with the endpoint numbered `first`.
    async fn attempt(
        &self,
        endpoints: &[Endpoint],
        first: usize,
        certified_host: Option<&str>,
        tls_first: bool,
    ) -> Result<impl Future<Output = Connected> + use<>, Error> {
        let failover = Arc::new(Failover::new(first, self.notices.clone()));
        let client = self.signed_in(endpoints, &failover).await?;
        let mut client = failover
            .install(client)
            .name("klique")
            .connection_timeout(HANDSHAKE_TIMEOUT)
            .ping_interval(PING_INTERVAL);
        if let Some(path) = &self.root_certificate {
            client = client
                .add_root_certificates(readable(path)?)
                .require_tls(true);
        }
        if let Some((certificate, key)) = &self.client_certificate {
            client = client
                .add_client_certificate(readable(certificate)?, readable(key)?)
                .require_tls(true);
        }
        if let Some(host) = certified_host {
            client = client.tls_server_name(host).require_tls(true);
        } else if !endpoints.iter().any(|e| discovery::has_name(&e.address)) {
            // Else it skips the nodes that it learns of inside TLS, having no name to check them by.
            client = client.verify_discovered_servers_by_ip();
            if !self.demands_tls(endpoints) {
                client = client.tls_optional();
            }
        }
        if tls_first {
            client = client.tls_first();
        }
        let servers: Vec<_> = endpoints.iter().map(|e| e.address.clone()).collect();
        Ok(async move {
            let client = client.connect(servers).await?;
            Ok(Connection { client, failover })
        })
    }

    async fn signed_in(
        &self,
        endpoints: &[Endpoint],
        failover: &Arc<Failover>,
    ) -> Result<ConnectOptions, Error> {
        if !self.may_leave(endpoints) {
            let (endpoints, token) = (endpoints.to_vec(), self.token.clone());
            let failover = Arc::clone(failover);
            let client = ConnectOptions::with_auth_callback(move |_| {
                let target = endpoints.iter().find(|e| failover.is_trying(&e.address));
                ready(Ok(auth(target.and_then(|e| e.sign_in.clone()), &token)))
            });
            return Ok(client.ignore_discovered_servers());
        }
        let common = endpoints[0]
            .sign_in
            .clone()
            .filter(|_| are_alike(endpoints));
        let auth = auth(common, &self.token);
        let mut client = ConnectOptions::new();
        if let Some(token) = auth.token {
            client = client.token(token);
        }
        if let Some((user, password)) = auth.username.zip(auth.password) {
            client = client.user_and_password(user, password);
        }
        match &self.credentials {
            Some(path) => {
                (client.credentials_file(path).await).map_err(|cause| unusable(path, cause))
            }
            None => Ok(client),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Options").finish_non_exhaustive()
    }
}

fn are_alike(endpoints: &[Endpoint]) -> bool {
    endpoints.iter().all(|e| e.sign_in == endpoints[0].sign_in)
}

type Connected = Result<Connection, ConnectError>;

/// Most servers speak first, but one with `handshake_first` says nothing until TLS is up.
async fn either_handshake(
    usual: impl Future<Output = Connected>,
    tls_first: Option<impl Future<Output = Connected>>,
) -> Connected {
    let Some(tls_first) = tls_first else {
        return usual.await;
    };
    let tls_first = async {
        sleep(TLS_FIRST_DELAY).await;
        tls_first.await
    };
    match select(pin!(usual), pin!(tls_first)).await {
        Either::Left((connected, _)) | Either::Right((connected @ Ok(_), _)) => connected,
        Either::Right((tls_failure, usual)) => match usual.await {
            Err(failure) if heard_nothing(&failure) => tls_failure,
            connected => connected,
        },
    }
}

/// Whether the server never sent its greeting.
fn heard_nothing(failure: &ConnectError) -> bool {
    failure.kind() == ConnectErrorKind::TimedOut || failure.to_string().contains("expected INFO")
}

fn auth(sign_in: Option<SignIn>, token: &Option<String>) -> Auth {
    let mut auth = Auth::new();
    auth.token.clone_from(token);
    match sign_in {
        Some(SignIn::Token(token)) => auth.token = Some(token),
        Some(SignIn::Password { user, password }) => {
            (auth.username, auth.password) = (Some(user), Some(password));
        }
        None => {}
    }
    auth
}

/// The client opens these files later, and would not say which one is missing.
fn readable(path: &Path) -> Result<PathBuf, Error> {
    std::fs::File::open(path).map_err(|cause| unusable(path, cause))?;
    Ok(path.to_owned())
}

fn unusable(path: &Path, cause: std::io::Error) -> Error {
    Error::new(
        ErrorKind::Usage,
        format_args!("{}: {cause}", path.display()),
    )
}
