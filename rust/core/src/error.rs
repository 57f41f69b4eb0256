use tantivy::TantivyError;
use tantivy::directory::error::{OpenDirectoryError, OpenReadError, OpenWriteError};

pub type Result<T> = std::result::Result<T, Error>;

/// Messages about an archive continue a sentence that starts with its path.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Input that is malformed or past a limit.
    #[error("{0}")]
    Refused(String),
    #[error("is not a copytrail archive")]
    NotAnArchive,
    #[error("is not empty and is not a copytrail archive; choose a new or empty folder")]
    NotEmpty,
    #[error("is being written by another process")]
    Locked,
    #[error("{0}")]
    Incompatible(String),
    #[error("is damaged: {0}")]
    Damaged(String),
    #[error("could not be read or written: {0}")]
    Storage(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, UnexpectedEof};
        match error.kind() {
            InvalidData | UnexpectedEof => Error::Damaged(error.to_string()),
            _ => Error::Storage(error.to_string()),
        }
    }
}

impl From<TantivyError> for Error {
    fn from(error: TantivyError) -> Self {
        match error {
            TantivyError::IoError(cause)
            | TantivyError::OpenReadError(OpenReadError::IoError { io_error: cause, .. })
            | TantivyError::OpenWriteError(OpenWriteError::IoError { io_error: cause, .. }) => {
                std::io::Error::new(cause.kind(), cause.to_string()).into()
            }
            TantivyError::DataCorruption(_)
            | TantivyError::DeserializeError(_)
            | TantivyError::OpenDirectoryError(OpenDirectoryError::DoesNotExist(_))
            | TantivyError::OpenReadError(OpenReadError::FileDoesNotExist(_)) => {
                Error::Damaged(error.to_string())
            }
            _ => Error::Storage(error.to_string()),
        }
    }
}
