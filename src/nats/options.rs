//! How to reach a NATS server.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_nats::{ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use super::cluster::Notices;
use super::{Cluster, Error, ErrorKind};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The client's own back-off reaches 4 s, which would outlast the patience of its peers.
const RECONNECT_DELAY: Duration = Duration::from_millis(200);
/// A server that vanishes without a word is given up after three of these. The default is a minute.
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// A server's address and what is needed to connect. `Debug` shows none of it.
#[derive(Clone)]
#[must_use]
pub struct Options {
    urls: String,
    token: Option<String>,
    credentials: Option<PathBuf>,
    root_certificate: Option<PathBuf>,
    client_certificate: Option<(PathBuf, PathBuf)>,
    on_notice: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Options {
    /// The server at `url`, such as `nats://host:4222`, or any of several, separated by commas.
    ///
    /// `tls://` demands TLS. A URL may hold `user:password@` or `token@`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            urls: url.into(),
            token: None,
            credentials: None,
            root_certificate: None,
            client_certificate: None,
            on_notice: Arc::new(|notice| tracing::warn!("{notice}")),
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
        self.on_notice = Arc::new(hear);
        self
    }

    /// Connects, or fails within seconds. Once connected, it reconnects by itself for ever.
    pub async fn connect(self) -> Result<Cluster, Error> {
        let notices = Notices::new(Arc::clone(&self.on_notice));
        let mut client = self.client_options(notices.clone()).await?;
        let mut servers = Vec::new();
        for (server, sign_in) in parse_urls(&self.urls)? {
            client = match sign_in {
                (Some(user), Some(password)) => client.user_and_password(user, password),
                (Some(token), None) => client.token(token),
                (None, _) => client,
            };
            servers.push(server);
        }
        let address = servers
            .iter()
            .map(ServerAddr::as_url_str)
            .collect::<Vec<_>>()
            .join(",");
        match client.connect(servers).await {
            Ok(client) => Ok(Cluster::new(client, address, notices)),
            Err(cause) => Err(Error::new(
                ErrorKind::Connection,
                format_args!("cannot connect to the NATS server at {address}: {cause}"),
            )),
        }
    }

    async fn client_options(&self, notices: Notices) -> Result<ConnectOptions, Error> {
        let mut client = ConnectOptions::new()
            .name("klique")
            .connection_timeout(CONNECT_TIMEOUT)
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(|attempt| {
                if attempt <= 1 {
                    Duration::ZERO
                } else {
                    RECONNECT_DELAY
                }
            })
            .event_callback(move |event| {
                match event {
                    Event::Disconnected => notices.tell("lost the NATS server; reconnecting"),
                    Event::SlowConsumer(_) => {
                        notices.tell("fell behind and lost messages from the NATS server")
                    }
                    Event::ServerError(error) => {
                        notices.tell(format_args!("the NATS server says: {error}"))
                    }
                    _ => {}
                }
                std::future::ready(())
            });
        if let Some(token) = &self.token {
            client = client.token(token.clone());
        }
        if let Some(path) = &self.credentials {
            let unusable = |cause| {
                Error::new(
                    ErrorKind::Usage,
                    format_args!("{}: {cause}", path.display()),
                )
            };
            client = client.credentials_file(path).await.map_err(unusable)?;
        }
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
        Ok(client)
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Options").finish_non_exhaustive()
    }
}

/// The client opens these files later, and would not say which one is missing.
fn readable(path: &PathBuf) -> Result<PathBuf, Error> {
    match std::fs::File::open(path) {
        Ok(_) => Ok(path.clone()),
        Err(cause) => Err(Error::new(
            ErrorKind::Usage,
            format_args!("{}: {cause}", path.display()),
        )),
    }
}

type SignIn = (Option<String>, Option<String>);

fn parse_urls(urls: &str) -> Result<Vec<(ServerAddr, SignIn)>, Error> {
    // A comma in a secret would make its first half look like a host, to be looked up and shown.
    if urls
        .split(',')
        .skip(1)
        .any(|url| url.contains('@') && !url.contains("://"))
    {
        return Err(invalid());
    }
    urls.split(',')
        .map(|url| split_secrets(url.trim()))
        .collect()
}

fn invalid() -> Error {
    let hint = "write it as nats://host:port, with any punctuation in a password percent-encoded";
    Error::new(
        ErrorKind::Usage,
        format_args!("the NATS address is not valid; {hint}"),
    )
}

/// Takes the user and password out of a URL, so that what is left is safe to show.
fn split_secrets(url: &str) -> Result<(ServerAddr, SignIn), Error> {
    let server: ServerAddr = url.parse().map_err(|_| invalid())?;
    let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let sign_in = (
        server.username().map(decoded),
        server.password().map(decoded),
    );
    let mut bare = server.into_inner();
    // An unencoded `/`, `?` or `#` in a secret ends the host early and leaves the rest over here.
    let has_leftovers =
        bare.path().len() > 1 || bare.query().is_some() || bare.fragment().is_some();
    if has_leftovers || bare.set_username("").and(bare.set_password(None)).is_err() {
        return Err(invalid());
    }
    Ok((ServerAddr::from_url(bare).map_err(|_| invalid())?, sign_in))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_leave_the_address() {
        let (server, sign_in) = split_secrets("nats://ann:p%40ss@127.0.0.1:4333").unwrap();
        assert_eq!(server.as_url_str(), "nats://127.0.0.1:4333");
        assert_eq!(sign_in, (Some("ann".to_owned()), Some("p@ss".to_owned())));
    }

    #[test]
    fn a_garbled_address_is_not_echoed() {
        for url in [
            "nats://hunter2/x@127.0.0.1",
            "nats://ann:hunter2#@127.0.0.1",
            "hunter2://127.0.0.1",
            "nats://hunter2,x@127.0.0.1",
            "",
        ] {
            let error = parse_urls(url).unwrap_err();
            assert!(
                error.kind() == ErrorKind::Usage && !error.to_string().contains("hunter2"),
                "{url}"
            );
        }
    }
}
