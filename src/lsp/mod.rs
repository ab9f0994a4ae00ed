//! The language server. `docs/protocol.md` specifies its messages.
//!
//! All handlers run on one async thread, and each runs up to its first `await` before the next message is read. So
//! handlers apply edits and take snapshots first, and run slow work through `tasks`.

mod capabilities;
mod closed_documents;
mod configuration;
mod framing;
mod handlers;
mod names;
mod positions;
mod progress;
mod protocol;
mod server;
mod state;
mod tasks;
mod transport;

use std::process::ExitCode;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Further tasks are queued, and can still be cancelled.
const MAX_WORKER_THREADS: usize = 32;
/// The stack size of the command line's main thread.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// Serves one client on stdio, until `exit` or the end of stdin.
///
/// The log goes to stderr, at the level that `REXAMPLE_LOG` names, and never contains text of a document.
pub fn serve() -> ExitCode {
    init_logging();
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    match runtime.enable_time().max_blocking_threads(MAX_WORKER_THREADS).thread_stack_size(WORKER_STACK_BYTES).build() {
        Ok(runtime) => {
            let (service, socket) = server::Server::create_service();
            let status = runtime.block_on(transport::run(service, socket));
            runtime.shutdown_background();
            status
        }
        Err(error) => {
            tracing::error!("cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}

fn init_logging() {
    let level = std::env::var("REXAMPLE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(LevelFilter::WARN);
    // tower-lsp's own records, and the messages of panics, may quote a document.
    let target_filter = Targets::new().with_target("rexample", level);
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_filter(target_filter);
    let _ = tracing_subscriber::registry().with(layer).try_init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(tracing::field::display), "panic")
    }));
}
