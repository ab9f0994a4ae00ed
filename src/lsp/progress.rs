//! Reports the progress of slow tasks to the client.

use std::pin::pin;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tokio::time::timeout;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress as ProgressNotification;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport,
};

/// A task that finishes sooner reports no progress.
const REPORT_DELAY: Duration = Duration::from_millis(250);
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// The destination of one request's progress notifications.
#[derive(Debug, Clone)]
pub(super) enum ProgressReporter {
    Disabled,
    /// The token that came with the request.
    ClientToken(Client, ProgressToken),
    /// A token that the server creates with `window/workDoneProgress/create`.
    ServerToken(Client),
}

impl ProgressReporter {
    /// Returns the token by which the client cancels the task `task_id`.
    pub fn get_token(&self, task_id: u64) -> ProgressToken {
        match self {
            Self::ClientToken(_, token) => token.clone(),
            Self::Disabled | Self::ServerToken(_) => ProgressToken::String(format!("rexample-{task_id}")),
        }
    }

    /// Awaits `work`. The report ends when it is done or dropped.
    pub async fn report_while<T>(&self, task_id: u64, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        if let Ok(result) = timeout(REPORT_DELAY, &mut work).await {
            return result;
        }
        let (done_sender, done) = oneshot::channel();
        // A task of its own, as tower-lsp panics if a handler is cancelled while it awaits the client.
        let reporter = tokio::spawn(self.clone().report(self.get_token(task_id), done));
        let result = work.await;
        drop(done_sender);
        if let Self::ClientToken(..) = self {
            // The client's token is valid only until the request is answered.
            let _ = reporter.await;
        }
        result
    }

    async fn report(self, token: ProgressToken, mut done: oneshot::Receiver<()>) {
        let start_time = Instant::now();
        let create = WorkDoneProgressCreateParams { token: token.clone() };
        let client = match &self {
            Self::ClientToken(client, _) => client,
            Self::ServerToken(client) if client.send_request::<WorkDoneProgressCreate>(create).await.is_ok() => client,
            Self::Disabled | Self::ServerToken(_) => return,
        };
        let send = |step| {
            let value = ProgressParamsValue::WorkDone(step);
            client.send_notification::<ProgressNotification>(ProgressParams { token: token.clone(), value })
        };
        let (title, cancellable) = ("Inferring a regex".to_owned(), Some(true));
        send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, cancellable, ..Default::default() })).await;
        while timeout(REPORT_INTERVAL, &mut done).await.is_err() {
            let message = Some(format!("{} s", start_time.elapsed().as_secs()));
            send(WorkDoneProgress::Report(WorkDoneProgressReport { message, cancellable, percentage: None })).await;
        }
        send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    }
}
