//! `klique serve`.

use std::num::NonZero;
use std::time::Duration;

use tokio::net::TcpListener;

use super::budget::parse_duration;
use super::{Failure, Status, output, signals};
use crate::web::{self, Hosts, Limits};

#[derive(clap::Args)]
pub(super) struct Serve {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on; 0.0.0.0 opens the page to the whole network, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// Other names by which browsers may reach this server
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    allow_host: Vec<String>,
    /// The longest search that a page may ask for
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = parse_duration)]
    max_time: Duration,
    /// How many searches may run at once
    #[arg(long, value_name = "N", default_value = "64")]
    max_searches: NonZero<usize>,
    /// How many connections may be open at once; the longest idle makes way for a new one
    #[arg(long, value_name = "N", default_value = "512")]
    max_connections: NonZero<usize>,
    /// How long a client may stay idle, or stall in the middle of a request
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = parse_timeout)]
    client_timeout: Duration,
}

impl Serve {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let host = self.host.trim_matches(['[', ']']);
        let listener = TcpListener::bind((host, self.port))
            .await
            .map_err(|cause| {
                Failure::about(format_args!("--host {host} --port {}", self.port), cause)
            })?;
        let address = listener.local_addr()?;
        if !address.ip().is_loopback() {
            output::warn("anyone who can reach this address can use the page");
        }
        // Whoever is told the address may send a signal at once.
        let stop = signals::asked_to_stop()?;
        output::line(format_args!("http://{address}/"))?;

        let names = self.allow_host.iter().map(String::as_str).chain([host]);
        let limits = Limits {
            time: self.max_time,
            searches: self.max_searches.get(),
            connections: self.max_connections.get(),
            client_timeout: self.client_timeout,
        };
        let hosts = Hosts::new(address.ip(), names);
        web::serve(listener, hosts, limits, output::warn, stop).await;
        Ok(Status::Answer)
    }
}

fn parse_timeout(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
    let timeout = parse_duration(text)?;
    if timeout.is_zero() || timeout > LONGEST {
        return Err("a timeout is more than 0 and at most 24h".to_owned());
    }
    Ok(timeout)
}
