//! Gives a folder new files, all at once or not at all.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::files::{NamedFile, is_in_use, rename, staging_beside, write_synced};

/// Whatever else the folder holds is kept, unless it is `outdated`.
pub fn replace(folder: &Path, files: &[NamedFile], outdated: &[&str]) -> io::Result<()> {
    // A shell that stands in the folder would be left in the old one.
    if std::env::current_dir().and_then(fs::canonicalize).is_ok_and(|current| current == folder) {
        return replace_within(folder, files, outdated);
    }
    let is_fixed = |error: &io::Error| {
        use ErrorKind::{CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
        is_in_use(error)
            || matches!(
                error.kind(),
                CrossesDevices | PermissionDenied | ReadOnlyFilesystem | ResourceBusy
            )
    };
    match replace_whole(folder, files, outdated) {
        Err(error) if is_fixed(&error) && folder.is_dir() => {
            replace_within(folder, files, outdated)
        }
        result => result,
    }
}

/// For a folder that cannot be moved, such as a mounted volume. All is written before any is renamed.
fn replace_within(folder: &Path, files: &[NamedFile], outdated: &[&str]) -> io::Result<()> {
    let staging = staging_beside(&folder.join("new"))?;
    let staged = |name: &str| staging.path().join(name);
    files.iter().try_for_each(|(name, contents)| write_synced(&staged(name), contents))?;
    files.iter().try_for_each(|(name, _)| rename(staged(name), folder.join(name)))?;
    let left = outdated.iter().filter(|&old| !files.iter().any(|(new, _)| new == old));
    left.map(|old| folder.join(old)).filter(|old| old.exists()).try_for_each(fs::remove_file)
}

fn replace_whole(folder: &Path, files: &[NamedFile], outdated: &[&str]) -> io::Result<()> {
    let mut staging = staging_beside(folder)?;
    let staged = staging.path().join("model");
    fs::create_dir(&staged)?;
    files.iter().try_for_each(|(name, contents)| write_synced(&staged.join(name), contents))?;
    if !folder.exists() {
        return rename(staged, folder);
    }
    let is_ours = |name: &OsString| {
        files.iter().any(|(new, _)| name == &**new) || outdated.iter().any(|old| name == old)
    };
    let users = |folder: &Path| -> io::Result<Vec<OsString>> {
        let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
        names.filter(|name| !name.as_ref().is_ok_and(is_ours)).collect()
    };
    // A file that is in both folders, as the dials are, is in place whenever the process is killed.
    for name in users(folder)? {
        _ = fs::hard_link(folder.join(&name), staged.join(&name));
    }
    // From here until the rest are back in place, the staging folder must outlive a failure.
    staging.disable_cleanup(true);
    exchange(&staged, folder).inspect_err(|_| staging.disable_cleanup(!folder.exists()))?;
    for name in users(&staged)? {
        rename(staged.join(&name), folder.join(name))?;
    }
    staging.disable_cleanup(false);
    Ok(())
}

/// Swaps two folders: in one step where the system can, and else by renames that a failure undoes.
fn exchange(staged: &Path, folder: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, staged, CWD, folder, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let old = staged.with_file_name("old");
    rename(folder, &old)?;
    if let Err(error) = rename(staged, folder) {
        rename(old, folder)?;
        return Err(error);
    }
    rename(old, staged)
}
