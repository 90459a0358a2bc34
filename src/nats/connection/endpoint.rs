//! The servers that a list of URLs names, each with its own secrets.

use async_nats::ServerAddr;
use percent_encoding::percent_decode_str;

use crate::nats::{Error, ErrorKind};

/// One URL, taken apart so that its address is safe to show.
#[derive(Clone)]
pub(super) struct Endpoint {
    pub(super) address: ServerAddr,
    pub(super) sign_in: Option<SignIn>,
}

#[derive(Clone, PartialEq)]
pub(super) enum SignIn {
    Token(String),
    Password { user: String, password: String },
}

impl Endpoint {
    pub(super) fn parse_list(urls: &str) -> Result<Vec<Self>, Error> {
        // A comma in a secret would make its first half look like a host, to be looked up and shown.
        let is_torn = |url: &str| url.contains('@') && !url.contains("://");
        if urls.split(',').skip(1).any(is_torn) {
            return Err(invalid());
        }
        urls.split(',').map(|url| Self::parse(url.trim())).collect()
    }

    pub(super) fn parse(url: &str) -> Result<Self, Error> {
        let server: ServerAddr = url.parse().map_err(|_| invalid())?;
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let sign_in =
            server
                .username()
                .map(decoded)
                .map(|user| match server.password().map(decoded) {
                    Some(password) => SignIn::Password { user, password },
                    None => SignIn::Token(user),
                });
        let mut bare = server.into_inner();
        // An unencoded `/`, `?` or `#` in a secret ends the host early and leaves the rest over here.
        let has_leftovers =
            bare.path().len() > 1 || bare.query().is_some() || bare.fragment().is_some();
        if has_leftovers || bare.set_username("").and(bare.set_password(None)).is_err() {
            return Err(invalid());
        }
        let address = ServerAddr::from_url(bare).map_err(|_| invalid())?;
        Ok(Self { address, sign_in })
    }
}

fn invalid() -> Error {
    let hint = "write it as nats://host:port, with any punctuation in a password percent-encoded";
    Error::new(
        ErrorKind::Usage,
        format_args!("the NATS address is not valid; {hint}"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_leave_the_address() {
        let endpoint = Endpoint::parse("nats://ann:p%40ss@127.0.0.1:4333").unwrap();
        assert_eq!(endpoint.address.as_url_str(), "nats://127.0.0.1:4333");
        let (user, password) = ("ann".to_owned(), "p@ss".to_owned());
        assert!(endpoint.sign_in == Some(SignIn::Password { user, password }));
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
            let error = Endpoint::parse_list(url).err().unwrap();
            assert!(
                error.kind() == ErrorKind::Usage && !error.to_string().contains("hunter2"),
                "{url}"
            );
        }
    }
}
