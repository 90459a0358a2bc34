//! A page saved as a single file (MHTML): a MIME message whose first part is the page.

use mailparse::{MailHeaderMap, ParsedContentType, parse_content_type, parse_headers, parse_mail};

use super::{Error, page, plain_text};
use crate::shapeshifter::Game;

/// Far more than a browser writes.
const MAX_HEADER_BYTES: usize = 1 << 16;

pub(super) fn is_archive(text: &str) -> bool {
    let mut headers = text.lines().take_while(|line| !line.is_empty());
    let is_version = |(name, _): (&str, &str)| name.eq_ignore_ascii_case("MIME-Version");
    text.starts_with("From: <Saved by")
        || headers.any(|line| line.split_once(':').is_some_and(is_version))
}

pub(super) fn read(text: &str) -> Result<(Game, Vec<String>), Error> {
    let part = match boundary(text)? {
        Some(boundary) => first_part(text, &boundary)?,
        None => text,
    };
    if boundary(part)?.is_some() {
        return Err(no_page());
    }
    let body = parse_mail(part.as_bytes()).and_then(|part| part.get_body_raw());
    let html = plain_text(&body.map_err(unreadable)?)?;
    // Decoding joins lines, so the page's numbers are not the file's.
    page::read(&html).map_err(|error| Error::new(format_args!("in the archived page, {error}")))
}

/// What stands between the parts of a message, if it has parts.
fn boundary(message: &str) -> Result<Option<String>, Error> {
    let start = &message.as_bytes()[..message.len().min(MAX_HEADER_BYTES)];
    let (headers, length) = parse_headers(start).map_err(unreadable)?;
    if length == MAX_HEADER_BYTES {
        return Err(no_page());
    }
    let kind = headers.get_first_value("Content-Type").unwrap_or_default();
    let ParsedContentType { mut params, .. } = parse_content_type(&kind);
    Ok(params.remove("boundary"))
}

/// The later parts are images, style sheets and frames, and are never parsed.
fn first_part<'a>(text: &'a str, boundary: &str) -> Result<&'a str, Error> {
    if let Some((_, after)) = text
        .split_once(&format!("\n--{boundary}--"))
        .filter(|(_, after)| !after.trim().is_empty())
    {
        return Err(Error::two_games().at(text, text.len() - after.trim_start().len()));
    }
    let part = text.split(&format!("\n--{boundary}")).nth(1);
    Ok(part.ok_or_else(no_page)?.trim_start())
}

fn no_page() -> Error {
    Error::new("the archive holds no page, or is cut off before it")
}

fn unreadable(cause: mailparse::MailParseError) -> Error {
    Error::new(format_args!("the archive is damaged or cut off: {cause}"))
}
