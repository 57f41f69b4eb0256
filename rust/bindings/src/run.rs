//! Runs core calls with the GIL released, and turns their errors and panics into exceptions.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use copytrail_core::{Error, interrupt};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pyo3::import_exception!(copytrail.errors, ArchiveError);
pyo3::import_exception!(copytrail.errors, ArchiveBusyError);
pyo3::import_exception!(copytrail.errors, ArchiveDamagedError);
pyo3::import_exception!(copytrail.errors, InternalError);
pyo3::import_exception!(copytrail.errors, InputError);

const SIGNAL_POLL: Duration = Duration::from_millis(50);
/// Work on less text than this ends before Ctrl-C could matter, and is not worth a handover.
const SHORT_BYTES: usize = 300_000;
/// Work on less than this ends sooner than the GIL could be had back.
const TINY_BYTES: usize = 10_000;

struct Pool {
    threads: ThreadPool,
    stop: Arc<AtomicBool>,
}

struct Pools {
    /// 0 stands for all cores.
    size: usize,
    process: u32,
    /// One for other threads' calls and one for the main thread's, which alone Ctrl-C stops.
    started: [Option<Arc<Pool>>; 2],
}

/// Only locked while the GIL is held, so `fork` never copies it locked.
static POOLS: Mutex<Pools> = Mutex::new(Pools { size: 0, process: 0, started: [None, None] });

fn pools(_gil: Python<'_>) -> MutexGuard<'static, Pools> {
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if pools.process != std::process::id() {
        // A forked child has the pools but not their threads, and must not wait for them.
        std::mem::forget(std::mem::take(&mut pools.started));
        pools.process = std::process::id();
    }
    pools
}

fn pool(py: Python<'_>, for_main_thread: bool) -> PyResult<Arc<Pool>> {
    let mut pools = pools(py);
    let (size, slot) = (pools.size, &mut pools.started[usize::from(for_main_thread)]);
    if let Some(pool) = slot {
        return Ok(Arc::clone(pool));
    }
    let stop = Arc::new(AtomicBool::new(false));
    let watched = Arc::clone(&stop);
    let builder = ThreadPoolBuilder::new().num_threads(size);
    let threads = builder.start_handler(move |_| interrupt::watch(Arc::clone(&watched))).build();
    let threads = threads.map_err(|error| InternalError::new_err(error.to_string()))?;
    Ok(Arc::clone(slot.insert(Arc::new(Pool { threads, stop }))))
}

fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    thread_local! {
        /// With the process that it holds for: the thread that forks is the child's main one.
        static KNOWN: Cell<(u32, bool)> = const { Cell::new((0, false)) };
    }
    if KNOWN.get().0 != std::process::id() {
        let threading = py.import("threading")?;
        let main = threading.call_method0("main_thread")?.getattr("ident")?;
        KNOWN.set((std::process::id(), main.eq(threading.call_method0("get_ident")?)?));
    }
    Ok(KNOWN.get().1)
}

#[pyfunction]
pub fn set_threads(py: Python<'_>, count: usize) {
    let mut pools = pools(py);
    (pools.size, pools.started) = (count, [None, None]);
}

#[pyfunction]
pub fn threads(py: Python<'_>) -> PyResult<usize> {
    Ok(pool(py, is_main_thread(py)?)?.threads.current_num_threads())
}

/// For work that may be long, or can use every core.
pub fn parallel<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    parallel_beside(py, None, work)
}

/// The main thread calls `meanwhile` while it waits. Others have company enough, and call it first.
pub fn parallel_beside<T: Send>(
    py: Python<'_>,
    meanwhile: Option<Py<PyAny>>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let is_main = is_main_thread(py)?;
    let pool = pool(py, is_main)?;
    let call =
        || meanwhile.as_ref().map(|own| Python::attach(|py| own.call0(py).map(drop))).transpose();
    let stop = |_: &PyErr| pool.stop.store(true, Ordering::Relaxed);
    if !is_main {
        call()?;
        return py.detach(|| here(|| pool.threads.install(work)));
    }
    let result = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.threads.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(here(work))));
            call().inspect_err(stop)?;
            loop {
                match receiver.recv_timeout(SIGNAL_POLL) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(lost) => return Err(InternalError::new_err(lost.to_string())),
                }
                Python::attach(|py| py.check_signals()).inspect_err(stop)?;
            }
        })
    });
    pool.stop.store(false, Ordering::Relaxed);
    result
}

/// For work on one core, whose time follows the size of its text.
pub fn on_text<T: Send>(
    py: Python<'_>,
    bytes: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    match bytes {
        ..TINY_BYTES => here(work),
        TINY_BYTES..SHORT_BYTES => py.detach(|| here(work)),
        _ => parallel(py, work),
    }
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
