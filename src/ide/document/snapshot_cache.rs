//! Caches the contiguous copies of a rope that searches read.
//!
//! Searches of one revision share a copy. A burst of edits and requests on a large document would still allocate one
//! copy per revision at once, so above `MAX_TOTAL_BYTES` a search waits for the earlier ones to finish.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use crate::budget::Budget;
use crate::error::Error;
use crate::ide::error::RequestError;
use crate::limits;
use crate::text::document::Document;

/// The limit on the total size of a document's copies. A single copy is always allowed.
const MAX_TOTAL_BYTES: usize = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Shared by all revisions of a document.
#[derive(Debug, Default)]
pub(crate) struct SnapshotCache(Mutex<CacheEntries>);

#[derive(Debug, Default)]
struct CacheEntries {
    /// The copies in use, by revision.
    in_use: Vec<(u64, Weak<Document>)>,
    /// The latest copy, kept for the next request. An edit does not free it, which would be too slow for a keystroke.
    last: Option<Arc<Document>>,
}

impl SnapshotCache {
    /// Returns the copy of `revision`, calling `build_text` on a cache miss. `size_bytes` is its approximate size.
    pub fn get_or_create(
        &self,
        revision: u64,
        size_bytes: usize,
        budget: &Budget,
        build_text: impl FnOnce() -> String,
    ) -> Result<Arc<Document>, RequestError> {
        if size_bytes > limits::MAX_DOCUMENT_BYTES {
            return Err(Error::DocumentTooLarge.into());
        }
        loop {
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(copy) = entries
                .in_use
                .iter()
                .filter(|(entry_revision, _)| *entry_revision == revision)
                .find_map(|(_, entry)| entry.upgrade())
            {
                return Ok(copy);
            }
            entries.last = None;
            entries.in_use.retain(|(_, copy)| copy.strong_count() > 0);
            let is_within_limit = (entries.in_use.len() + 1) * size_bytes <= MAX_TOTAL_BYTES;
            if !is_within_limit && budget.is_cancelled() {
                return Err(RequestError::Cancelled);
            }
            if is_within_limit || entries.in_use.is_empty() {
                let copy = Arc::new(Document::new(build_text())?);
                entries.in_use.push((revision, Arc::downgrade(&copy)));
                entries.last = Some(copy.clone());
                return Ok(copy);
            }
            drop(entries);
            thread::sleep(POLL_INTERVAL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_copy_is_shared_and_the_next_waits_until_it_is_released() {
        let (cache, budget) = (SnapshotCache::default(), Budget::default());
        let copy = |revision| cache.get_or_create(revision, MAX_TOTAL_BYTES + 1, &budget, String::new);
        let first = copy(1).unwrap();
        assert!(Arc::ptr_eq(&first, &copy(1).unwrap()));

        let released = Arc::downgrade(&first);
        thread::scope(|scope| {
            let second = scope.spawn(|| copy(2).map(|_| released.strong_count()));
            // Once the second thread has cleared `last`, it has either created its copy or is waiting.
            while cache.0.lock().unwrap().last.as_ref().is_some_and(|last| Arc::ptr_eq(last, &first)) {
                thread::yield_now();
            }
            assert_eq!(cache.0.lock().unwrap().in_use.len(), 1);
            drop(first);
            assert_eq!(second.join().unwrap(), Ok(0));
        });

        budget.cancel();
        assert_eq!(copy(3).map(drop), Err(RequestError::Cancelled));
    }
}
