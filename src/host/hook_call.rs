//! The arguments of `hostwright hook`, written so that they mean the same in sh, PowerShell and cmd.

use std::num::NonZeroU32;
use std::sync::LazyLock;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use regex::Regex;

use crate::model::hook::{Event, Filter};
use crate::model::mcp_name::McpName;

/// The name of the program and of its packages.
pub const NAME: &str = "hostwright";
/// How every call starts, unless a [pin](super::pin) goes before it.
pub const PROGRAM: &str = "hostwright hook";
/// What stands in the place of the event in the call that enforces permissions.
pub const GUARD: &str = "permissions";

/// The limit on a hook without a `timeout`, in a host that sets none itself.
pub const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

/// One call to `hostwright hook`.
#[derive(Clone, Debug, PartialEq)]
pub struct HookCall {
    pub event: Event,
    pub action: Action,
    /// The ids of the hosts that may make the call. The first is the caller unless another is recognised.
    pub hosts: Vec<String>,
    /// Hosts that make the call too, but have their own entry for the hook.
    pub skipped: Vec<String>,
    pub filter: Filter,
    /// In seconds.
    pub timeout: Option<NonZeroU32>,
    pub is_global: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// hostwright's own hook for the event.
    Lifecycle,
    /// Enforces permissions.
    Guard,
    /// Runs a user's command. At least one is set, and `windows` is for every system if it is alone.
    Command { run: Option<String>, windows: Option<String> },
}

/// How an argument with spaces is kept in one piece.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    DoubleQuotes,
    EscapesOnly,
}

impl HookCall {
    pub fn new(event: Event, action: Action, host: &str, is_global: bool) -> Self {
        let hosts = vec![host.to_string()];
        Self { event, action, hosts, skipped: Vec::new(), filter: Filter::All, timeout: None, is_global }
    }

    /// What follows `hostwright hook`, for a process that is started without a shell.
    pub fn words(&self) -> Vec<String> {
        self.words_with(|text| escape(text, is_plain))
    }

    /// What follows `hostwright hook` in a line for a shell.
    pub fn arguments(&self, quoting: Quoting) -> String {
        self.words_with(|text| quote(text, quoting)).join(" ")
    }

    /// `program` is how a shell starts hostwright.
    pub fn line(&self, program: &str, quoting: Quoting) -> String {
        format!("{program} hook {}", self.arguments(quoting))
    }

    fn words_with(&self, spell: impl Fn(&str) -> String) -> Vec<String> {
        let mut words = vec![if self.action == Action::Guard { GUARD.into() } else { self.event.to_string() }];
        let mut option = |name: &str, value: &str| words.extend([format!("--{name}"), spell(value)]);
        for host in &self.hosts {
            option("host", host);
        }
        for host in &self.skipped {
            option("skip", host);
        }
        match &self.filter {
            Filter::All => {}
            Filter::Tool(tool) => option("tool", tool.into_str()),
            Filter::Mcp(name) => option("mcp", &name.to_string()),
            Filter::Cause(cause) => option("cause", cause.into_str()),
        }
        if let Some(seconds) = self.timeout {
            option("timeout", &seconds.to_string());
        }
        if let Action::Command { run, windows } = &self.action {
            if let Some(run) = run {
                option("run", run);
            }
            if let Some(windows) = windows {
                option("windows", windows);
            }
        }
        if self.is_global {
            words.push("--global".into());
        }
        words
    }
}

/// Whether every shell takes `character` as it is, with no quotes.
fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_./:".contains(character)
}

/// Whether every shell, and every host that fills in variables, takes `character` as it is between double quotes.
fn is_plain_in_quotes(character: char) -> bool {
    // PowerShell takes the typographic double quotes for plain ones.
    !character.is_control() && !"\"$`\\%“”„".contains(character)
}

fn escape(text: &str, is_kept: fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if is_kept(character) {
            escaped.push(character);
        } else {
            escaped.extend(character.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
        }
    }
    escaped
}

/// `text` as one argument. The shells have no escape in common, so what any of them would change is written as `%XX`.
pub fn quote(text: &str, quoting: Quoting) -> String {
    // PowerShell splits a bare word that starts with a hyphen.
    let needs_quotes = !text.chars().all(is_plain) || text.starts_with('-');
    if needs_quotes && quoting == Quoting::DoubleQuotes {
        format!("\"{}\"", escape(text, is_plain_in_quotes))
    } else {
        escape(text, is_plain)
    }
}

/// The text that an argument stands for, once the shell has taken its quotes off.
pub fn unescape(argument: &str) -> String {
    percent_decode_str(argument).decode_utf8_lossy().into_owned()
}

/// The value of the option `name`, if `line` is a call that has it.
pub fn option_in(line: &str, name: &str) -> Option<String> {
    static OPTION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#" --([a-z]+) (?:"([^"]*)"|([\w./:%-]+))"#).ok());
    let (_, arguments) = line.split_once(PROGRAM)?;
    let option = OPTION.as_ref()?.captures_iter(arguments).find(|option| option[1] == *name)?;
    Some(unescape(option.get(2).or(option.get(3))?.as_str()))
}

/// The filter of the call in `line`, if it has one.
pub fn filter_in(line: &str) -> Option<Filter> {
    let tool = || option_in(line, "tool")?.parse().ok().map(Filter::Tool);
    let mcp = || McpName::new(&option_in(line, "mcp")?).ok().map(Filter::Mcp);
    let cause = || option_in(line, "cause")?.parse().ok().map(Filter::Cause);
    tool().or_else(mcp).or_else(cause)
}

/// `line` without the filter of its call.
pub fn without_filter(line: &str) -> String {
    let mut unfiltered = line.to_string();
    for name in ["tool", "cause"] {
        if let Some(value) = option_in(line, name) {
            unfiltered = unfiltered.replacen(&format!(" --{name} {value}"), "", 1);
        }
    }
    unfiltered
}

/// The timeout of the call in `line`, unless that is the default.
pub fn timeout_in(line: &str) -> Option<NonZeroU32> {
    option_in(line, "timeout")?.parse().ok().filter(|seconds: &NonZeroU32| seconds.get() != DEFAULT_TIMEOUT_SECONDS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(run: &str) -> HookCall {
        HookCall::new(Event::Stop, Action::Command { run: Some(run.into()), windows: None }, "acme", false)
    }

    #[test]
    fn a_usual_command_stays_readable() {
        for (run, expected) in [
            ("./tools/guard.sh", "./tools/guard.sh"),
            ("jq -r '.a' | xargs x é", "\"jq -r '.a' | xargs x é\""),
            ("echo \"$A\" 5%", "\"echo %22%24A%22 5%25\""),
        ] {
            let expected = format!("hostwright hook stop --host acme --run {expected}");
            assert_eq!(call(run).line(NAME, Quoting::DoubleQuotes), expected);
        }
        assert_eq!(call("a b").arguments(Quoting::EscapesOnly), "stop --host acme --run a%20b");
    }

    #[test]
    fn any_command_is_read_back_from_its_line() {
        let pieces = [" ", "\"", "'", "$a", "`", "\\", "%20", "%", "\n", "é", "“", "--run", " --windows x", ";", "a"];
        let mut random = fastrand::Rng::with_seed(19);
        for _ in 0..2000 {
            let run: String = (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for quoting in [Quoting::DoubleQuotes, Quoting::EscapesOnly] {
                let line = call(&run).line(NAME, quoting) + "; exit 0";
                assert_eq!(option_in(&line, "run").as_ref(), Some(&run), "{line}");
                assert_eq!(option_in(&line, "windows"), None, "{line}");
            }
        }
    }
}
