//! A client's socket, and what has to be done on it that hyper does not do.

use std::io::{self, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::http::StatusCode;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;

use super::Refusal;

pub(super) struct Socket {
    stream: TcpStream,
    /// hyper refuses a request that it cannot parse with a bare status, and then stops. That reply
    /// is held back here, so that it can be sent with a reason like any other.
    held_back: Option<StatusCode>,
}

impl Socket {
    pub(super) fn new(stream: TcpStream) -> Self {
        // A search's lines are short, and each should leave at once. They arrive either way.
        let _ = stream.set_nodelay(true);
        Self {
            stream,
            held_back: None,
        }
    }

    /// Ends the connection once the client has stopped sending. Closing it with bytes unread would
    /// reset it, and a client in the middle of an upload would never see why that was refused.
    pub(super) async fn close(mut self) -> io::Result<()> {
        if let Some(status) = self.held_back {
            self.stream.write_all(&unparsed_reply(status)?).await?;
        }
        self.stream.shutdown().await?;
        tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await?;
        Ok(())
    }
}

/// The status of a refusal that has no body, which none of our own is.
fn bare_refusal(bytes: &[u8]) -> Option<StatusCode> {
    let status = StatusCode::from_bytes(bytes.strip_prefix(b"HTTP/1.")?.get(2..5)?).ok()?;
    let is_bare = || str::from_utf8(bytes).is_ok_and(|head| head.contains("\ncontent-length: 0\r"));
    (status.is_client_error() && is_bare()).then_some(status)
}

fn unparsed_reply(status: StatusCode) -> io::Result<Vec<u8>> {
    let why = match status {
        StatusCode::URI_TOO_LONG => "the address is longer than the limit of 64 KiB",
        StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE => {
            "the address and the headers pass the limit of 128 KiB, or of 100 headers"
        }
        _ => "this is not a valid HTTP/1 request",
    };
    let body = serde_json::to_string(&Refusal::new(status, why))?;
    let mut reply = Vec::new();
    write!(
        reply,
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
         connection: close\r\n\r\n{body}",
        body.len()
    )?;
    Ok(reply)
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if let Some(status) = bare_refusal(bytes) {
            self.held_back = Some(status);
            return Poll::Ready(Ok(bytes.len()));
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    /// This is left to [`Socket::close`].
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
