//! Stops work whose result is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// When this is dropped, the snapshots that were made cancellable by it unwind at their next read.
#[derive(Default)]
pub(crate) struct Cancellation(pub(super) Flag);

#[derive(Clone, Default)]
pub(super) struct Flag(Arc<AtomicBool>);

impl Drop for Cancellation {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

impl Flag {
    pub(super) fn unwind_if_set(&self) {
        if self.0.load(Ordering::Relaxed) {
            // Unlike a panic, this prints nothing.
            std::panic::resume_unwind(Box::new("cancelled"));
        }
    }
}
