//! `klique worker`, and the `--nats` flags that it shares with the searches.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use super::budget::{SearchFlags, pool, thread_count};
use super::signals::asked_to_stop;
use super::{Failure, Status, output};
use crate::nats::{Cluster, Options, Portable, Worker};
use crate::search::Solutions;
use crate::{shapeshifter, skeleton};

/// A flag would show the token to everyone who can list processes.
const TOKEN_VARIABLE: &str = "NATS_TOKEN";

/// The command's one connection, kept so that [`settle`] finds it however the command ends.
static CONNECTION: OnceLock<Cluster> = OnceLock::new();

#[derive(clap::Args)]
#[command(next_help_heading = "Several machines")]
pub(super) struct ClusterFlags {
    /// The NATS server that joins the machines; a token is read from NATS_TOKEN
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// Sign in with this credentials file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_creds: Option<PathBuf>,
    /// Demand TLS, and trust this certificate authority (PEM)
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// Present this client certificate (PEM)
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The client certificate's key (PEM)
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl ClusterFlags {
    /// Starts the search on the cluster, if the flags name one.
    pub(super) async fn solve<P: Portable + Clone>(
        &self,
        problem: &P,
        flags: &SearchFlags,
        default_time: Option<Duration>,
    ) -> Result<Option<Solutions<P::Solution>>, Failure> {
        let Some(url) = &self.nats else {
            return Ok(None);
        };
        let budget = flags.budget_with_workers(default_time)?;
        Ok(Some(
            self.connect(url)
                .await?
                .solve(problem.clone(), budget)
                .await?,
        ))
    }

    async fn connect(&self, url: &str) -> Result<&'static Cluster, Failure> {
        let mut options = Options::new(url).on_notice(|notice| output::warn(notice));
        if let Some(token) = std::env::var(TOKEN_VARIABLE)
            .ok()
            .filter(|token| !token.is_empty())
        {
            options = options.token(token);
        }
        if let Some(path) = &self.nats_creds {
            options = options.credentials_file(path);
        }
        if let Some(path) = &self.nats_ca {
            options = options.root_certificate(path);
        }
        if let (Some(certificate), Some(key)) = (&self.nats_cert, &self.nats_key) {
            options = options.client_certificate(certificate, key);
        }
        let cluster = options.connect().await?;
        Ok(CONNECTION.get_or_init(|| cluster))
    }
}

/// Gives a search that used a cluster the moment that it needs to clean up.
pub(super) async fn settle() {
    if let Some(cluster) = CONNECTION.get() {
        cluster.settle().await;
    }
}

#[derive(clap::Args)]
#[command(mut_arg("nats", |nats| nats.required(true)))]
pub(super) struct Work {
    /// How many threads to lend [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count(1))]
    threads: Option<u16>,
    #[command(flatten)]
    server: ClusterFlags,
}

impl Work {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let cluster = self
            .server
            .connect(self.server.nats.as_deref().unwrap_or_default())
            .await?;
        let mut worker = Worker::new(cluster)
            .solving::<skeleton::Problem>()
            .solving::<shapeshifter::Game>();
        if let Some(threads) = self.threads {
            worker = worker.pool(&pool(threads)?);
        }
        let stop = asked_to_stop()?;
        output::note(format_args!("working for {}", cluster.address()));
        worker.run_until(stop).await?;
        Ok(Status::Answer)
    }
}
