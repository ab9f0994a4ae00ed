//! Carries messages between stdio and the service.
//!
//! It replaces tower-lsp's transport, which exits at the first malformed message, lets slow requests delay a
//! cancellation, and keeps several copies of a large document.

use std::io::{self, Write as _};
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::mpsc as blocking;
use std::thread;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::sync::{mpsc, oneshot};
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::framing;
use super::framing::IncomingMessage;
use super::server::Server;

/// How long the final responses wait for a client that has stopped reading.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(100);

#[derive(Serialize)]
#[serde(untagged)]
enum OutgoingMessage {
    Request(Request),
    Response(Response),
}

/// Serves until `exit` or the end of stdin, whatever is still running then.
pub(super) async fn run(mut service: LspService<Server>, mut socket: ClientSocket) -> ExitCode {
    let mut input = spawn_stdin_reader();
    let (output, flushed) = spawn_stdout_writer();
    let (response_sender, mut responses) = mpsc::unbounded_channel();
    let mut is_shut_down = false;
    let status = loop {
        // This order writes a handler's notifications before its response.
        let outgoing = tokio::select! {
            biased;
            Some(request) = socket.next() => OutgoingMessage::Request(request),
            Some(response) = responses.recv() => OutgoingMessage::Response(response),
            incoming = input.recv() => match incoming {
                None => break ExitCode::SUCCESS,
                Some(IncomingMessage::Request(request)) if request.method() == "exit" => break ExitCode::from(u8::from(!is_shut_down)),
                Some(IncomingMessage::Request(request)) => {
                    is_shut_down |= request.method() == "shutdown";
                    dispatch_request(&mut service, request, response_sender.clone());
                    continue;
                }
                Some(IncomingMessage::Response(response)) => {
                    let _ = socket.send(response).await;
                    continue;
                }
                Some(IncomingMessage::Invalid(response)) => OutgoingMessage::Response(response),
            },
        };
        if output.send(outgoing).is_err() {
            break ExitCode::FAILURE;
        }
    };
    drop(output);
    let _ = tokio::time::timeout(FLUSH_TIMEOUT, flushed).await;
    status
}

/// Runs a handler up to its first `await` now, so that edits and snapshots happen in the order of the messages.
fn dispatch_request(
    service: &mut LspService<Server>,
    request: Request,
    response_sender: mpsc::UnboundedSender<Response>,
) {
    let request = if request.method() == "initialize" { service.inner().take_capabilities(&request) } else { request };
    let id = request.id().cloned();
    let handled = AssertUnwindSafe(service.call(request)).catch_unwind();
    let mut task = Box::pin(async move {
        let response = match handled.await {
            Ok(Ok(Some(response))) => Some(response),
            // tower-lsp leaves a request for an unknown `$/` method, or for a notification, unanswered.
            Ok(_) => id.map(|id| Response::from_error(id, Error::method_not_found())),
            Err(_panic) => id.map(|id| Response::from_error(id, Error::internal_error())),
        };
        response.map(|response| response_sender.send(response));
    });
    if task.as_mut().now_or_never().is_none() {
        tokio::spawn(task);
    }
}

fn spawn_stdin_reader() -> mpsc::Receiver<IncomingMessage> {
    let (sender, receiver) = mpsc::channel(16);
    thread::spawn(move || {
        let mut stdin = io::BufReader::with_capacity(1 << 16, io::stdin());
        std::iter::from_fn(|| framing::read_message(&mut stdin))
            .try_for_each(|message| sender.blocking_send(message).ok());
    });
    receiver
}

/// Returns the queue for stdout, and a receiver that completes when the queue is closed and flushed.
fn spawn_stdout_writer() -> (blocking::Sender<OutgoingMessage>, oneshot::Receiver<io::Result<()>>) {
    let (sender, receiver) = blocking::channel();
    let (finish, finished) = oneshot::channel();
    thread::spawn(move || {
        let mut stdout = io::stdout().lock();
        finish.send(receiver.into_iter().try_for_each(|message| {
            let body = serde_json::to_string(&message)?;
            write!(stdout, "Content-Length: {}\r\n\r\n{body}", body.len())?;
            stdout.flush()
        }))
    });
    (sender, finished)
}
