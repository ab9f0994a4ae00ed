//! Runs cancellable tasks on worker threads.

use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ProgressToken, Url};

use super::progress::ProgressReporter;
use crate::budget::Budget;

/// The events that stop a task, in addition to the cancellation of its request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "each variant names an event")]
pub(super) enum CancellationPolicy {
    /// A stop request. The task is a search whose ranges follow edits, and which returns its best result so far.
    OnStop,
    /// A stop request, or an edit other than an append. The result is valid until positions change.
    OnStopOrEdit,
    /// No other event, because a partial result would be wrong.
    OnCancelOnly,
}

/// The running tasks.
#[derive(Debug, Default)]
pub(super) struct TaskRegistry {
    running: DashMap<u64, RunningTask>,
    next_id: AtomicU64,
}

/// The registry's entry for a task.
#[derive(Debug)]
pub(super) struct RunningTask {
    pub uri: Url,
    pub policy: CancellationPolicy,
    pub token: ProgressToken,
    budget: Budget,
}

impl TaskRegistry {
    /// Registers a task. Call it before the handler's first `await`, so that the next message can stop the task.
    pub fn start(&self, uri: &Url, policy: CancellationPolicy, progress: ProgressReporter) -> Task<'_> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let budget = Budget::default();
        let token = progress.get_token(id);
        self.running.insert(id, RunningTask { uri: uri.clone(), policy, token, budget: budget.clone() });
        Task { registry: self, id, budget, progress }
    }

    /// Cancels the budget of each task that satisfies `predicate` and whose policy allows it.
    pub fn stop(&self, predicate: impl Fn(&RunningTask) -> bool) {
        for task in
            self.running.iter().filter(|task| task.policy != CancellationPolicy::OnCancelOnly && predicate(task))
        {
            task.budget.cancel();
        }
    }
}

/// The task of one request. tower-lsp cancels a request by dropping its handler, so dropping this stops the worker.
pub(super) struct Task<'a> {
    registry: &'a TaskRegistry,
    id: u64,
    budget: Budget,
    progress: ProgressReporter,
}

impl Task<'_> {
    /// Cancels the worker's budget.
    pub fn stop(&self) {
        self.budget.cancel();
    }

    /// Runs `work` on a worker thread, and reports progress if it is slow.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce(Budget) -> T + Send + 'static) -> Result<T> {
        let (task_id, budget) = (self.id, self.budget.clone());
        let logged = move || {
            tracing::debug!(task_id, "worker started");
            let result = work(budget);
            tracing::debug!(task_id, "worker stopped");
            result
        };
        self.progress.report_while(task_id, run_on_worker(logged)).await
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.stop();
        self.registry.running.remove(&self.id);
    }
}

/// Runs `work` off the async thread. A panic in it fails one request.
async fn run_on_worker<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let message = "the search failed because of a bug in rexample; its log says where".into();
    tokio::task::spawn_blocking(work).await.map_err(|_| Error { message, ..Error::internal_error() })
}

#[cfg(test)]
mod tests {
    use tower_lsp::jsonrpc::ErrorCode;

    use super::run_on_worker;

    #[tokio::test]
    async fn a_panic_fails_its_own_request_only() {
        let failed = run_on_worker::<()>(|| panic!("a bug")).await;
        assert_eq!(failed.unwrap_err().code, ErrorCode::InternalError);
        assert_eq!(run_on_worker(|| 7).await, Ok(7));
    }
}
