//! Reads JSON-RPC frames from the client. A malformed one is repaired or rejected, and the next is still read.

use std::io::{BufRead, Read};

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use crate::limits;

/// Escaping in JSON can double a document.
const MAX_MESSAGE_BYTES: usize = 2 * limits::MAX_DOCUMENT_BYTES;
const MAX_HEADER_BYTES: usize = 256;

/// One message from the client.
#[derive(Debug, PartialEq)]
pub(super) enum IncomingMessage {
    /// A request or a notification.
    Request(Request),
    /// The response to a request of the server.
    Response(Response),
    /// A malformed message, with the error response to send.
    Invalid(Response),
}

/// Returns the next message, or `None` at the end of `input`.
pub(super) fn read_message(input: &mut impl BufRead) -> Option<IncomingMessage> {
    let length = read_headers(input)?;
    if length > MAX_MESSAGE_BYTES {
        // The length may be wrong, so the body is not consumed: the next call skips it while it searches for a header.
        let message = crate::error::Error::DocumentTooLarge.to_string().into();
        return Some(IncomingMessage::Invalid(Response::from_error(
            Id::Null,
            Error { message, ..Error::invalid_request() },
        )));
    }
    let mut body = Vec::new();
    input.take(length as u64).read_to_end(&mut body).ok().filter(|&read| read == length)?;
    let json = serde_json::from_slice(&body).or_else(|_| {
        body = repair_encoding(&body);
        serde_json::from_slice(&body)
    });
    Some(json.map_or_else(
        |_| IncomingMessage::Invalid(Response::from_error(Id::Null, Error::parse_error())),
        classify_message,
    ))
}

/// Skips to the end of the next header block that has a `Content-Length`, and returns that length.
fn read_headers(input: &mut impl BufRead) -> Option<usize> {
    let mut length = None;
    let mut line = Vec::new();
    loop {
        input.take(MAX_HEADER_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        if !line.ends_with(b"\n") {
            line.drain(..line.len().saturating_sub(MAX_HEADER_BYTES));
            continue;
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = header.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if header.trim().is_empty() && length.is_some() {
            return length;
        }
        line.clear();
    }
}

/// Replaces invalid UTF-8 and lone surrogates with characters of the same width, which keeps the client's columns valid.
fn repair_encoding(body: &[u8]) -> Vec<u8> {
    let mut repaired = Vec::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        repaired.extend(chunk.valid().as_bytes());
        // An editor counts an invalid byte as one unit in every position encoding, and U+FFFD is three in UTF-8.
        chunk.invalid().iter().for_each(|_| repaired.extend(br"\u001a"));
    }
    let mut offset = 0;
    while let Some(distance) = repaired.get(offset..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        offset += distance;
        offset += match (parse_unicode_escape(&repaired, offset), parse_unicode_escape(&repaired, offset + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                repaired[offset..offset + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
    }
    repaired
}

/// Returns the UTF-16 code unit of the `\uXXXX` escape at `offset`.
fn parse_unicode_escape(json: &[u8], offset: usize) -> Option<u16> {
    let digits = json.get(offset..offset + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
}

fn classify_message(json: Value) -> IncomingMessage {
    let reject = |id| IncomingMessage::Invalid(Response::from_error(id, Error::invalid_request()));
    let Value::Object(mut fields) = json else { return reject(Id::Null) };
    let Ok(id) = fields.remove("id").map(serde_json::from_value::<Id>).transpose() else { return reject(Id::Null) };
    match (fields.remove("method"), id) {
        (Some(Value::String(method)), id) => {
            // tower-lsp refuses any parameters on these two, and some clients send `null` or `{}`.
            let params = fields.remove("params").filter(|_| method != "shutdown" && method != "exit");
            let mut request = Request::build(method);
            if let Some(params) = params {
                request = request.params(params);
            }
            if let Some(id) = id {
                request = request.id(id);
            }
            IncomingMessage::Request(request.finish())
        }
        (None, Some(id)) if fields.contains_key("result") || fields.contains_key("error") => IncomingMessage::Response(
            Response::from_parts(id, fields.remove("result").ok_or_else(Error::internal_error)),
        ),
        (_, id) => reject(id.unwrap_or(Id::Null)),
    }
}

#[cfg(test)]
mod tests;
