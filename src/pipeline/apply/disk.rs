//! The only code that changes the file system. Every step passes a checkpoint, where tests inject faults.

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::sys::file::{self, File};
use crate::sys::windows_error;

/// In a debug build, `HOSTWRIGHT_FAULT=kill:N` ends the process at the Nth step, and `fail:N` makes that step fail.
fn checkpoint() -> io::Result<()> {
    #[cfg(debug_assertions)]
    {
        use std::sync::atomic::{AtomicUsize, Ordering};
        static STEPS: AtomicUsize = AtomicUsize::new(1);
        let fault = std::env::var("HOSTWRIGHT_FAULT").unwrap_or_default();
        let step = STEPS.fetch_add(1, Ordering::SeqCst);
        if fault == format!("kill:{step}") {
            std::process::exit(137);
        } else if fault == format!("fail:{step}") {
            return Err(io::ErrorKind::StorageFull.into());
        }
    }
    Ok(())
}

/// Writes a new file, never through a link. It takes the mode and owner of `like`, if given. A `durable` file is
/// flushed to the disk.
pub fn create(path: &Path, content: &File, like: Option<&fs::Metadata>, durable: bool) -> io::Result<()> {
    checkpoint()?;
    if content.is_link {
        return create_link(content.link_target(), path);
    }
    // A link's mode says nothing about the file that takes its place.
    let like = like.filter(|like| !like.is_symlink());
    let mut options = fs::OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        match like {
            // The old file may hold secrets, so the new one is private until it has its mode.
            Some(_) => 0o600,
            None if content.executable => 0o777 & !content.withheld_mode,
            None => 0o666 & !content.withheld_mode,
        },
    );
    let mut file = options.open(path)?;
    checkpoint()?;
    file.write_all(&content.bytes)?;
    if let Some(like) = like {
        copy_mode(&file, like, content)?;
    }
    if durable { file.sync_all() } else { Ok(()) }
}

#[cfg(unix)]
fn create_link(target: &str, path: &Path) -> io::Result<()> {
    link(Path::new(target), path)
}

/// Windows has one kind of link for a file, and another for a folder.
#[cfg(windows)]
fn create_link(target: &str, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = target.replace('/', "\\");
    if path.with_file_name(&target).is_file() { symlink_file(target, path) } else { symlink_dir(target, path) }
}

#[cfg(unix)]
fn copy_mode(file: &fs::File, like: &fs::Metadata, content: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // Only root may change a file's owner, so an error is ignored.
    fchown(file, Some(like.uid()), Some(like.gid())).ok();
    let old_mode = like.mode() & 0o7777;
    let mode = if content.executable == file::is_executable(like) {
        old_mode
    } else if content.executable {
        // Whoever may read the file may run it.
        old_mode | ((old_mode & 0o444) >> 2)
    } else {
        old_mode & !0o111
    };
    let newly_withheld = content.withheld_mode & !file::withheld_mode(like);
    file.set_permissions(fs::Permissions::from_mode(mode & !newly_withheld))
}

#[cfg(not(unix))]
fn copy_mode(file: &fs::File, like: &fs::Metadata, _: &File) -> io::Result<()> {
    file.set_permissions(like.permissions())
}

/// Appends in one write, so that lines from several processes do not mix.
pub fn append_line(path: &Path, line: &str) -> io::Result<()> {
    checkpoint()?;
    let mut file = fs::OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.seek(io::SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    let missing_newline = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{missing_newline}{line}\n").as_bytes())
}

/// Replaces a file atomically, without flushing it. For a file that can be made again, and that other processes
/// may be replacing too.
pub fn replace(path: &Path, bytes: &[u8], locked: bool) -> io::Result<fs::File> {
    checkpoint()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    if locked {
        file.as_file().lock().ok();
    }
    Ok(file.persist(path)?)
}

pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

#[cfg(unix)]
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Where links need a privilege, none is made.
#[cfg(not(unix))]
pub fn link(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    checkpoint()?;
    // The new file has taken the attribute over.
    clear_read_only(to);
    when_not_in_use(|| fs::rename(from, to))
}

/// Windows will not replace or remove a read-only file, where other systems ask only the folder.
fn clear_read_only(path: &Path) {
    if cfg!(windows)
        && let Ok(metadata) = path.symlink_metadata()
        && metadata.is_file()
        && metadata.permissions().readonly()
    {
        let mut permissions = metadata.permissions();
        #[allow(clippy::permissions_set_readonly_false, reason = "on Windows it opens the file to nobody else")]
        permissions.set_readonly(false);
        fs::set_permissions(path, permissions).ok();
    }
}

/// Tries `step` for about a second. On Windows a virus scanner, an indexer or an editor holds files open for a moment.
fn when_not_in_use(step: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for pause in [1, 10, 50, 150, 300, 500] {
        match step() {
            Err(error) if windows_error::may_be_in_use(&error) => thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    step()
}

/// A file that is already gone is no error.
pub fn remove(path: &Path) -> io::Result<()> {
    checkpoint()?;
    clear_read_only(path);
    when_not_in_use(|| match fs::remove_file(path) {
        Err(error) if file::is_absent(&error) => Ok(()),
        // There a link to a folder is removed as a folder is.
        Err(_) if cfg!(windows) && path.is_symlink() => fs::remove_dir(path),
        result => result,
    })
}

/// Removes a file, or a folder with all that is in it. No link is followed.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
        return remove(path);
    }
    checkpoint()?;
    when_not_in_use(|| fs::remove_dir_all(path))
}

/// Returns false if the folder was already there.
pub fn make_folder(path: &Path) -> io::Result<bool> {
    checkpoint()?;
    match fs::create_dir(path) {
        Ok(()) => Ok(true),
        Err(_) if path.is_dir() => Ok(false),
        Err(error) => Err(error),
    }
}

/// Returns whether the folder is gone. One that holds anything stays.
pub fn remove_empty_folder(path: &Path) -> bool {
    match checkpoint().and_then(|()| fs::remove_dir(path)) {
        Ok(()) => true,
        Err(error) => file::is_absent(&error),
    }
}

/// Removes a folder that holds only empty folders.
pub fn remove_empty_tree(path: &Path) {
    for entry in readable_entries(path) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_empty_tree(&entry.path());
        }
    }
    remove_empty_folder(path);
}

/// Makes the renames in a folder last through a power cut, where the system can.
pub fn flush_folder(path: &Path) {
    fs::File::open(path).and_then(|folder| folder.sync_all()).ok();
}

/// Gives `path` the modification time of `like`, if it can.
pub fn set_modified(path: &Path, like: &fs::Metadata) {
    // Windows changes the times only of a file that is open for writing.
    let file = fs::File::options().read(true).write(cfg!(windows)).open(path);
    like.modified().and_then(|time| file?.set_modified(time)).ok();
}

/// The entries of `folder`, skipping errors. A folder that cannot be read has none.
pub fn readable_entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
