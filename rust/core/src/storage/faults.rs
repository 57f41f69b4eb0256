//! Lets tests fail, delay or stop any step of a write.

use std::io;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

/// Called before each step with its action and its file. An error takes the step's place.
pub type Hook = Arc<dyn Fn(&str, &Path) -> io::Result<()> + Send + Sync>;

static HOOK: RwLock<Option<Hook>> = RwLock::new(None);

pub fn set_hook(hook: Option<Hook>) {
    *HOOK.write().unwrap_or_else(PoisonError::into_inner) = hook;
}

pub(super) fn step(action: &str, path: &Path) -> io::Result<()> {
    let hook = HOOK.read().unwrap_or_else(PoisonError::into_inner).clone();
    hook.map_or(Ok(()), |hook| hook(action, path))
}
