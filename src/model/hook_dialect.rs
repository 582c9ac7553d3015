//! An adapter's `dialect.hooks`: how the lines that start a host's hooks are written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::hook::Event;

/// In each line, `COMMAND` stands for the call to hostwright, and `PROGRAM` for hostwright with no arguments.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct HookDialect {
    /// The line, for every shell that the host may use. It must not block the agent where hostwright is missing.
    pub line: Option<String>,
    /// The line at the start of a session, if `line` hides that hostwright is missing. The host then always has such an entry.
    pub start_line: Option<String>,
    /// The key of an entry for its line on Windows.
    pub windows_key: Option<String>,
    /// The line under that key. The default is `line`.
    pub windows_line: Option<String>,
    /// Likewise for `start_line`.
    pub windows_start_line: Option<String>,
    /// A key that this host obeys in another host's entry, in place of its command.
    pub guest_key: Option<String>,
    /// True if quotes do not survive the way in which the host starts its shell.
    pub no_quotes: bool,
    /// True if the host may run an entry whose matcher does not fit.
    pub ignores_matchers: bool,
    /// The events at which the host already follows the common protocol, so that an entry is the user's own command.
    pub plain: Vec<Event>,
    /// What goes before such a command to reach the top of the git checkout, if the host may start it elsewhere.
    pub to_root: Option<String>,
    /// What goes before it with `--global`, to reach the folder that the host was started in.
    pub global_to_root: Option<String>,
    /// The variable that names the project's root, if the host may start a hook in another checkout. Only for a host that never uses cmd.
    pub project_variable: Option<String>,
    /// By event: constant keys of each entry.
    pub keys: BTreeMap<Event, Map<String, Value>>,
    /// The events at which the host runs a hook but cannot be refused.
    pub unheard: Vec<Event>,
}
