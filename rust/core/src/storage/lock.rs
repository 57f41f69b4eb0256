//! A lock between processes.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::Access;
use super::faults::step;
use crate::{Error, Result};

/// The system frees it when its process dies.
pub struct FileLock(File);

impl FileLock {
    pub fn exclusive(path: &Path, access: &Access) -> Result<Self> {
        Self::take(path, access, File::try_lock)
    }

    pub fn shared(path: &Path, access: &Access) -> Result<Self> {
        Self::take(path, access, File::try_lock_shared)
    }

    fn take(
        path: &Path,
        access: &Access,
        lock: fn(&File) -> std::result::Result<(), TryLockError>,
    ) -> Result<Self> {
        let is_new = !path.exists();
        if is_new {
            step("create", path)?;
        }
        // Windows can't lock a file that is open only for appending, and NFS needs both of these.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if is_new {
            access.grant(&file)?;
        }
        match lock(&file) {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Locked),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

impl Drop for FileLock {
    /// Closing would not do: a child forked in the meantime shares the open file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
