//! Runs core calls on the thread pool with the GIL released.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use copytrail_core::Error;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::import_exception!(copytrail.errors, ArchiveError);
pyo3::import_exception!(copytrail.errors, ArchiveBusyError);
pyo3::import_exception!(copytrail.errors, ArchiveDamagedError);
pyo3::import_exception!(copytrail.errors, InternalError);
pyo3::import_exception!(copytrail.errors, InputError);

struct Workers {
    /// 0 stands for all cores.
    wanted: usize,
    /// The pool, and the process that started it.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

/// Only locked while the GIL is held, so `fork` never copies it locked.
static WORKERS: Mutex<Workers> = Mutex::new(Workers { wanted: 0, pool: None });

impl Workers {
    /// A forked child has the pool but not its threads, and must not wait for them.
    fn forget_inherited(&mut self) {
        std::mem::forget(self.pool.take_if(|(process, _)| *process != std::process::id()));
    }
}

fn pool(_gil: Python<'_>) -> PyResult<Arc<ThreadPool>> {
    let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
    workers.forget_inherited();
    if let Some((_, pool)) = &workers.pool {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new().num_threads(workers.wanted).build();
    let pool = Arc::new(pool.map_err(|error| InternalError::new_err(error.to_string()))?);
    workers.pool = Some((std::process::id(), Arc::clone(&pool)));
    Ok(pool)
}

#[pyfunction]
pub fn set_threads(count: usize) {
    let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
    workers.forget_inherited();
    *workers = Workers { wanted: count, pool: None };
}

#[pyfunction]
pub fn threads(py: Python<'_>) -> PyResult<usize> {
    Ok(pool(py)?.current_num_threads())
}

/// For work that can use every core.
pub fn parallel<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let pool = pool(py)?;
    alone(py, || pool.install(work))
}

/// For work that stays on the calling thread.
pub fn alone<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| here(work))
}

/// For work too short to be worth releasing the GIL.
pub fn here<T>(work: impl FnOnce() -> Result<T, Error>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(|error| match error {
            Error::Refused(_) => InputError::new_err(error.to_string()),
            Error::Locked => ArchiveBusyError::new_err(error.to_string()),
            Error::Damaged(_) => ArchiveDamagedError::new_err(error.to_string()),
            _ => ArchiveError::new_err(error.to_string()),
        }),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            Err(InternalError::new_err(message.unwrap_or("unknown cause").to_owned()))
        }
    }
}
