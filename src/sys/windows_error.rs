//! The errors of Windows that `io::ErrorKind` does not tell apart.

use std::io;

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const PRIVILEGE_NOT_HELD: i32 = 1314;

/// Whether `error` is how Windows refuses to change a file that another program has open.
pub fn may_be_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Whether `error` is how Windows refuses to make a symbolic link.
pub fn forbids_links(error: &io::Error) -> bool {
    cfg!(windows) && error.raw_os_error() == Some(PRIVILEGE_NOT_HELD)
}
