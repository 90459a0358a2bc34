//! What the protocols need of a network. Tests put a simulated one in the place of NATS.

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;

use super::Error;

/// Delivers messages by subject, at most once.
#[async_trait]
pub(super) trait Transport: Send + Sync {
    /// Waits for the first reply, however long it takes.
    async fn request(&self, subject: &str, payload: Bytes) -> Result<Bytes, Error>;

    async fn publish(&self, subject: &str, payload: Bytes);

    /// The subscribers of one `queue_group` get each message once between them.
    async fn subscribe(
        &self,
        subject: String,
        queue_group: Option<&str>,
    ) -> Result<Subscription, Error>;

    /// Waits until what was published has left this machine.
    async fn flush(&self);

    fn max_payload(&self) -> usize;

    /// A name that no other machine will pick, of 16 to 32 letters and digits.
    fn unique_name(&self) -> String;

    /// The server's latest complaint, or why it cannot be reached.
    fn trouble(&self) -> Option<String>;
}

/// Ends when the connection is closed for good.
pub(super) type Subscription = BoxStream<'static, Incoming>;

pub(super) struct Incoming {
    pub(super) payload: Bytes,
    pub(super) reply_to: Option<String>,
}
