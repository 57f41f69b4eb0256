//! Who may read and write a file.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::Path;

/// The owner, group and mode that new files get, so that rewriting an archive keeps them.
#[derive(Clone, Debug, Default)]
pub struct Access(#[cfg_attr(not(unix), expect(dead_code))] Option<Metadata>);

impl Access {
    /// Those of `model`, or the system's defaults if it is not there.
    pub fn like(model: &Path) -> Self {
        Self(fs::metadata(model).ok())
    }
}

#[cfg(unix)]
impl Access {
    /// A new file is private until `grant`.
    pub(super) fn withhold(&self, options: &mut OpenOptions) {
        if self.0.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        }
    }

    pub(super) fn grant(&self, file: &File) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        const GROUP: u32 = 0o070;
        let Some(model) = &self.0 else { return Ok(()) };
        let (own, mut mode) = (file.metadata()?, model.mode() & 0o7777);
        if own.uid() != model.uid() {
            // Only root can give a file away.
            let _ = fchown(file, Some(model.uid()), None);
        }
        if own.gid() != model.gid() && fchown(file, None, Some(model.gid())).is_err() {
            // Our own group must not gain what the other had, and gets what everyone has.
            mode = mode & !GROUP | (mode << 3 & GROUP);
        }
        // File systems without modes refuse this.
        let _ = file.set_permissions(fs::Permissions::from_mode(mode));
        Ok(())
    }

    pub(super) fn grant_folder(&self, folder: &Path) -> io::Result<()> {
        self.grant(&File::open(folder)?)
    }
}

/// On Windows a file inherits its folder's permissions.
#[cfg(not(unix))]
impl Access {
    pub(super) fn withhold(&self, _: &mut OpenOptions) {}

    pub(super) fn grant(&self, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub(super) fn grant_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
