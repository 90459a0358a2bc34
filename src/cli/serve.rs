//! `klique serve`.

use std::num::NonZero;
use std::time::Duration;

use tokio::net::TcpListener;

use super::budget::parse_duration;
use super::{Failure, Status, output};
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
}

impl Serve {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        tokio::select! {
            // Ctrl-C is caught before the address is printed.
            biased;
            Ok(()) = tokio::signal::ctrl_c() => {}
            ended = self.serve() => ended?,
        }
        Ok(Status::Answer)
    }

    async fn serve(self) -> Result<(), Failure> {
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
        output::line(format_args!("http://{address}/"))?;

        let names = self.allow_host.iter().map(String::as_str).chain([host]);
        let limits = Limits {
            time: self.max_time,
            searches: self.max_searches.get(),
        };
        Ok(web::serve(listener, Hosts::new(address.ip(), names), limits).await?)
    }
}
