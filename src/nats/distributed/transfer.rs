//! Requests and answers of any size, in parts that fit the server's `max_payload`.
//!
//! A message is a line of JSON, followed by a part's raw bytes. Most requests and answers are one
//! part each. The answer to a request's last part is the answer's first.

use std::collections::HashMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::protocol::VERSION;
use crate::nats::cluster::PATIENCE;
use crate::nats::{Cluster, Error, ErrorKind};

/// The largest problem or solution, as JSON.
const MOST_BYTES: usize = 64 << 20;
/// A larger part might not cross a slow link within a request's time.
const MOST_PART_BYTES: usize = 256 << 10;
const MOST_HEADER_BYTES: usize = 192;

#[derive(Serialize, Deserialize)]
struct Header {
    client: String,
    /// Counts the client's requests. It has one under way at a time.
    request: u64,
    part: Part,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    Send { from: usize, of: usize },
    Fetch { from: usize },
}

pub(super) struct Client {
    cluster: Cluster,
    subject: String,
    name: String,
    requests: u64,
}

impl Client {
    pub(super) fn new(cluster: &Cluster, subject: String) -> Self {
        Self {
            cluster: cluster.clone(),
            subject,
            name: cluster.transport.unique_name(),
            requests: 0,
        }
    }

    /// Repeats each part until it is answered. If the future is dropped, the request may have had
    /// effect, and the next one can follow at once.
    pub(super) async fn ask(&mut self, request: &[u8]) -> Result<Vec<u8>, Error> {
        check_size("a solution", request.len())?;
        self.requests += 1;
        let (of, room) = (request.len(), room(self.cluster.transport.max_payload()));
        let (mut total, mut answer) = (0, Vec::new());
        for (from, bytes) in (0..).step_by(room).zip(request.chunks(room)) {
            total = (self.exchange(Part::Send { from, of }, bytes, &mut answer)).await?;
        }
        while answer.len() < total {
            let from = answer.len();
            (self.exchange(Part::Fetch { from }, &[], &mut answer)).await?;
            if answer.len() == from {
                return Err(Error::protocol("an answer that is cut short"));
            }
        }
        Ok(answer)
    }

    /// Adds the part that comes back to `answer`, and returns the size of the whole.
    async fn exchange(
        &self,
        part: Part,
        bytes: &[u8],
        answer: &mut Vec<u8>,
    ) -> Result<usize, Error> {
        let header = Header {
            client: self.name.clone(),
            request: self.requests,
            part,
        };
        let reply = self.cluster.insist(&self.subject, frame(&header, bytes)?);
        let reply = reply.await?;
        let (total, bytes) = read_reply(&reply)?;
        answer.extend_from_slice(bytes);
        Ok(total)
    }
}

/// Keeps each client's latest request or answer, if that has several parts.
#[derive(Default)]
pub(crate) struct Server(HashMap<String, Transfer>);

struct Transfer {
    request: u64,
    received: Vec<u8>,
    /// Kept so that a request that comes twice cannot mix the parts of two answers.
    answer: Option<Bytes>,
    expires: Instant,
}

impl Server {
    /// The reply to `message`. `answer` gets each request that is complete.
    pub(crate) fn reply(
        &mut self,
        message: &[u8],
        max_payload: usize,
        answer: impl FnOnce(&[u8]) -> Result<Bytes, Error>,
    ) -> Result<Bytes, Error> {
        let (header, bytes) = split(message);
        let Header {
            client,
            request,
            part,
        } = VERSION.decode(header)?;
        let now = Instant::now();
        self.0.retain(|_, transfer| transfer.expires > now);
        let mut transfer = match self.0.get(&client) {
            // The client has given this one up, and reads no reply to it.
            Some(later) if later.request > request => return reply(0, &[]),
            _ => (self.0.remove(&client))
                .filter(|known| known.request == request)
                .unwrap_or(Transfer {
                    request,
                    received: Vec::new(),
                    answer: None,
                    expires: now,
                }),
        };
        transfer.expires = now + 2 * PATIENCE;
        let (from, is_in_parts) = match part {
            Part::Send { from, of } => {
                transfer.receive(from, of, bytes, answer)?;
                (0, bytes.len() < of)
            }
            Part::Fetch { from } => (from, true),
        };
        let whole = transfer.answer.clone().unwrap_or_default();
        let rest = whole.get(from..).unwrap_or_default();
        let next = &rest[..rest.len().min(room(max_payload))];
        if is_in_parts || next.len() < whole.len() {
            self.0.insert(client, transfer);
        }
        reply(whole.len(), next)
    }
}

impl Transfer {
    fn receive(
        &mut self,
        from: usize,
        of: usize,
        bytes: &[u8],
        answer: impl FnOnce(&[u8]) -> Result<Bytes, Error>,
    ) -> Result<(), Error> {
        check_size("a request that", of)?;
        // Any other part is a repeat.
        if self.answer.is_none() && from == self.received.len() {
            self.received.extend_from_slice(bytes);
            if self.received.len() >= of {
                self.answer = Some(answer(&std::mem::take(&mut self.received))?);
            }
        }
        Ok(())
    }
}

pub(super) fn check_size(what: &str, bytes: usize) -> Result<(), Error> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    let limit = MOST_BYTES >> 20;
    Err(Error::new(
        ErrorKind::TooLarge,
        format_args!("{what} is over {limit} MiB as JSON"),
    ))
}

pub(super) fn refusal(why: &str) -> Result<Bytes, Error> {
    frame(&Err::<usize, _>(why), &[])
}

/// The size of the whole answer, and this part of it.
pub(crate) fn read_reply(reply: &[u8]) -> Result<(usize, &[u8]), Error> {
    let (header, bytes) = split(reply);
    let total = VERSION.decode_answer(header)?;
    check_size("an answer that", total)?;
    Ok((total, bytes))
}

fn reply(total: usize, bytes: &[u8]) -> Result<Bytes, Error> {
    frame(&Ok::<_, ()>(total), bytes)
}

fn frame(header: &impl Serialize, bytes: &[u8]) -> Result<Bytes, Error> {
    Ok([&VERSION.encode(header)?, &b"\n"[..], bytes]
        .concat()
        .into())
}

fn split(message: &[u8]) -> (&[u8], &[u8]) {
    let mut halves = message.splitn(2, |&byte| byte == b'\n');
    let header = halves.next().unwrap_or_default();
    (header, halves.next().unwrap_or_default())
}

fn room(max_payload: usize) -> usize {
    (max_payload.saturating_sub(MOST_HEADER_BYTES)).clamp(1, MOST_PART_BYTES)
}
