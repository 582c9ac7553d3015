//! The lines of a host's entry for one hook: the user's own command where that is enough, else a call to hostwright.

use serde_json::{Map, Value};

use super::hook_call::{Action, HookCall, Quoting};
use super::pin::{self, Pin};
use crate::model::adapter::Adapter;
use crate::model::hook::{Event, Filter, Hook};
use crate::model::hook_dialect::HookDialect;

/// The line of one of our own hooks, in a host that states none. It hides any failure.
pub const OWN_LINE: &str = "COMMAND; exit 0";
/// The line of a user's hook in such a host. In both sh and PowerShell it ends with the status of the call.
const USERS_LINE: &str = "COMMAND; exit $LASTEXITCODE";
/// The line for a guest that has its own entry for the hook.
pub const IDLE_LINE: &str = "exit 0";

/// Another host that runs the entries of a host's file.
#[derive(Clone, Copy)]
pub struct Guest<'a> {
    pub adapter: &'a Adapter,
    /// It gets the hook from its own file, and must not run it twice.
    pub has_own_entry: bool,
}

impl Guest<'_> {
    /// Whether it runs the owner's own command, for want of a key of its own.
    pub fn shares_command(&self) -> bool {
        self.adapter.dialect.hooks.guest_key.is_none()
    }
}

/// The host whose entry is written, and what surrounds it.
pub struct Placement<'a> {
    pub host: &'a Adapter,
    pub guests: Vec<Guest<'a>>,
    pub is_global: bool,
    /// Whether the dialect's `to_root` leads to the project's root from every folder in it.
    pub can_reach_root: bool,
    pub pin: Option<&'a Pin>,
}

pub struct NativeHook {
    pub command: String,
    /// The lines for Windows and for guests, and the dialect's constant keys.
    pub keys: Map<String, Value>,
    /// The call that `command` makes. None if it is the user's own command.
    pub call: Option<HookCall>,
}

impl Placement<'_> {
    /// The entry for one of hostwright's own hooks.
    pub fn own_entry(&self, event: Event, action: Action) -> NativeHook {
        self.entry(&HookCall::new(event, action, &self.host.id, self.is_global), None)
    }

    pub fn users_entry(&self, hook: &Hook) -> NativeHook {
        let dialect = &self.host.dialect.hooks;
        let call = HookCall { timeout: None, ..users_call(hook, &self.host.id, self.is_global) };
        if hook.plain.contains(&*self.host.id) {
            let mut keys = self.guest_keys(&call);
            if let Some((key, windows)) = dialect.windows_key.as_ref().zip(hook.windows.as_ref()) {
                keys.insert(key.clone(), windows.as_str().into());
            }
            let command = after(self.to_root().unwrap_or_default(), &hook.run);
            return NativeHook { command, keys, call: None };
        }
        let serves_windows = hook.windows.is_none() || dialect.windows_key.is_some();
        let shares_command = self.guests.iter().any(Guest::shares_command);
        let is_plain = dialect.plain.contains(&hook.event) && serves_windows && !shares_command;
        let plain_command = self.to_root().filter(|_| is_plain).map(|to_root| after(to_root, &hook.run));
        self.entry(&call, plain_command)
    }

    /// What takes a plain command to the folder where it must start. None if nothing does.
    fn to_root(&self) -> Option<&str> {
        let dialect = &self.host.dialect.hooks;
        match &dialect.to_root {
            _ if self.is_global => Some(dialect.global_to_root.as_deref().unwrap_or_default()),
            Some(to_root) => self.can_reach_root.then_some(to_root),
            None => Some(""),
        }
    }

    /// The lines that make `call` for the guests that have keys of their own.
    fn guest_keys(&self, call: &HookCall) -> Map<String, Value> {
        let mut keys = Map::new();
        for Guest { adapter, has_own_entry } in &self.guests {
            let dialect = &adapter.dialect.hooks;
            let Some(guest_key) = &dialect.guest_key else { continue };
            let guests_call = HookCall { hosts: vec![adapter.id.to_string()], ..call.clone() };
            let Lines { usual, windows, .. } = Lines::of(guests_call, dialect, self.pin);
            for (key, line) in [(guest_key, usual)].into_iter().chain(windows) {
                keys.entry(key).or_insert(if *has_own_entry { IDLE_LINE.into() } else { line.into() });
            }
        }
        keys
    }

    /// `call` names this host alone.
    fn entry(&self, call: &HookCall, plain_command: Option<String>) -> NativeHook {
        let dialect = &self.host.dialect.hooks;
        let mut keys = dialect.keys.get(&call.event).cloned().unwrap_or_default();
        keys.extend(self.guest_keys(call));
        let mut shared_call = call.clone();
        for guest in self.guests.iter().filter(|guest| guest.shares_command()) {
            let ids = if guest.has_own_entry { &mut shared_call.skipped } else { &mut shared_call.hosts };
            ids.push(guest.adapter.id.to_string());
        }
        let Lines { usual, windows, call } = Lines::of(shared_call, dialect, self.pin);
        let call = plain_command.is_none().then_some(call);
        let command = plain_command.unwrap_or(usual);
        if let Some((key, line)) = windows.filter(|(_, line)| *line != command) {
            keys.insert(key.clone(), line.into());
        }
        NativeHook { command, keys, call }
    }
}

fn after(to_root: &str, run: &str) -> String {
    format!("{to_root} {run}").trim_start().into()
}

/// The call that does all for `hook` in `host`: it applies the hook's filter and its timeout too.
pub fn users_call(hook: &Hook, host: &str, is_global: bool) -> HookCall {
    let action = Action::Command { run: Some(hook.run.clone()), windows: hook.windows.clone() };
    HookCall {
        filter: hook.filter.clone(),
        timeout: hook.timeout,
        ..HookCall::new(hook.event, action, host, is_global)
    }
}

/// One call, as a host's lines.
struct Lines<'a> {
    usual: String,
    /// With its key, if the host has one.
    windows: Option<(&'a String, String)>,
    /// The call in `usual`.
    call: HookCall,
}

impl<'a> Lines<'a> {
    fn of(mut call: HookCall, dialect: &'a HookDialect, pin: Option<&Pin>) -> Self {
        let program = &pin::program(pin, dialect);
        // A guest reads a matcher in its own way.
        if !dialect.ignores_matchers && call.hosts.len() == 1 {
            call.filter = Filter::All;
        }
        let is_start = call.event == Event::SessionStart;
        let default = if matches!(call.action, Action::Command { .. }) { USERS_LINE } else { OWN_LINE };
        let usual = dialect.start_line.as_deref().filter(|_| is_start).or(dialect.line.as_deref()).unwrap_or(default);
        let quoting = if dialect.no_quotes { Quoting::EscapesOnly } else { Quoting::DoubleQuotes };
        let Some(windows_key) = &dialect.windows_key else {
            return Self { usual: fill(usual, program, &call, quoting), windows: None, call };
        };

        let mut windows_call = call.clone();
        if let Action::Command { windows, .. } = &mut call.action
            && windows.is_some()
        {
            windows_call.action = Action::Command { run: None, windows: windows.take() };
        }
        let windows_line =
            dialect.windows_start_line.as_deref().filter(|_| is_start).or(dialect.windows_line.as_deref());
        let windows = fill(windows_line.unwrap_or(usual), program, &windows_call, quoting);
        Self { usual: fill(usual, program, &call, quoting), windows: Some((windows_key, windows)), call }
    }
}

/// `line` with the `program` and the `call` in their places.
pub fn fill(line: &str, program: &str, call: &HookCall, quoting: Quoting) -> String {
    let parts: Vec<String> = line.splitn(2, "COMMAND").map(|part| part.replace("PROGRAM", program)).collect();
    parts.join(&call.line(program, quoting))
}
