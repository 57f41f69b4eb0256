//! Stops long work early.
//!
//! A thread can be given a flag to watch. Long loops call [`check`], which unwinds once the flag is
//! set, so that no algorithm has to carry an error for it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

pub fn watch(flag: Arc<AtomicBool>) {
    FLAG.with(|own| own.set(flag).ok());
}

pub fn is_requested() -> bool {
    FLAG.with(|own| own.get().is_some_and(|flag| flag.load(Ordering::Relaxed)))
}

pub fn check() {
    if is_requested() {
        std::panic::resume_unwind(Box::new("interrupted"));
    }
}

/// For loops whose steps are short.
#[inline]
pub fn check_sometimes(step: usize) {
    if step.is_multiple_of(1 << 14) {
        check();
    }
}
