//! What Tantivy sees of an index's files.
//!
//! It reads and writes segments. Its list of segments is a private copy and its other bookkeeping
//! goes nowhere, so only a `Commit` changes what the archive holds, and only a sweep deletes.

use std::io::{self, BufWriter, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use tantivy::Directory;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, WatchCallback, WatchHandle, WritePtr};

use crate::storage::{CheckedPages, FileSet, PageWriter};

pub const META: &str = "meta.json";

#[derive(Clone, Debug)]
pub struct SegmentFiles {
    file_set: FileSet,
    meta: Arc<Mutex<Vec<u8>>>,
}

impl SegmentFiles {
    pub fn new(file_set: &FileSet, meta: Vec<u8>) -> Self {
        Self { file_set: file_set.clone(), meta: Arc::new(Mutex::new(meta)) }
    }

    fn open(&self, name: &str) -> io::Result<Arc<dyn FileHandle>> {
        let file = self.file_set.open(name)?;
        Ok(CheckedPages::open(name, &file)?.map_or(Arc::new(file), |checked| Arc::new(checked)))
    }
}

impl Directory for SegmentFiles {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.open(&path.to_string_lossy()).map_err(|error| match error.kind() {
            ErrorKind::NotFound => OpenReadError::FileDoesNotExist(path.into()),
            _ => OpenReadError::wrap_io_error(error, path.into()),
        })
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.get_file_handle(path).is_ok())
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let file = self.file_set.create(&path.to_string_lossy());
        let file = file.map_err(|error| OpenWriteError::wrap_io_error(error, path.into()))?;
        Ok(BufWriter::new(Box::new(PageWriter::new(file))))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        if path != Path::new(META) {
            return Err(OpenReadError::FileDoesNotExist(path.into()));
        }
        Ok(self.meta.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if path == Path::new(META) {
            *self.meta.lock().unwrap_or_else(PoisonError::into_inner) = bytes.to_vec();
        }
        Ok(())
    }

    fn delete(&self, _: &Path) -> Result<(), DeleteError> {
        Ok(())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
