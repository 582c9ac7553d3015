//! The lowest layer: paths, files, git, processes, threads and diagnostics.

pub mod cache;
pub mod code;
pub mod diagnostic;
pub mod encoding;
pub mod file;
pub mod folder;
pub mod git;
pub mod glob;
pub mod limits;
pub mod parallel;
pub mod paths;
pub mod process;
pub mod progress;
pub mod report;
pub mod resolver;
pub mod scope;
pub mod secrets;
pub mod text;
pub mod walk;
pub mod windows_error;
