//! Translates between hostwright's config and a host's own files: where those files are, how to read them, and what
//! the host can express.

pub mod agent;
pub mod arguments;
pub mod entries;
pub mod entry_index;
pub mod find;
pub mod hook;
pub mod hook_call;
pub mod hook_lines;
pub mod imported_item;
pub mod inline_shell;
pub mod instructions;
pub mod items;
pub mod layout;
pub mod listing;
pub mod native;
pub mod notice;
pub mod permission;
pub mod pin;
pub mod reader;
pub mod rivals;
pub mod server;
pub mod server_keys;
pub mod shapes;
pub mod translation;
