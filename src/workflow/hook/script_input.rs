//! What a user's command gets on stdin: the host's JSON, with the keys of the common protocol beside its own.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::exchange::Exchange;
use super::place::Place;
use super::tool_call::{self, ToolCall};
use crate::host::hook_call::HookCall;
use crate::model::adapter::Adapter;
use crate::model::hook::{Event, Filter};
use crate::model::mcp_name::{self, McpName};
use crate::model::tool::Tool;
use crate::pipeline::load::config;
use crate::registry::descriptor;
use crate::sys::paths;
use crate::sys::report::Report;

pub type Input = Map<String, Value>;

/// One input for each time that the command is to run. There is none if the event does not pass the call's filter.
pub fn all(call: &HookCall, place: &Place, exchange: &Exchange, is_extra_turn: bool) -> Vec<Input> {
    let mut input = exchange.payload.as_object().cloned().unwrap_or_default();
    // A script takes a `tool_input` that is there for a map.
    input.retain(|key, value| !(key.starts_with("tool_") && value.is_null()));
    input.insert("hook_event_name".into(), event_name(call.event).into());
    input.insert("session_id".into(), exchange.session().into());
    input.insert("cwd".into(), place.cwd.to_string_lossy().into());
    if let Some(keys) = exchange.protocols.for_event(|protocol| &protocol.keys, call.event) {
        input.extend(exchange.evaluator().keys(keys));
    }
    if call.event.is_stop() {
        input.insert("stop_hook_active".into(), is_extra_turn.into());
    }
    if let Filter::Cause(cause) = call.filter
        && input.get("source").is_none_or(|source| source != cause.into_str())
    {
        return Vec::new();
    }
    if call.event.is_about_tool() { for_tool(&input, &call.filter, place, exchange) } else { vec![input] }
}

/// One input for each thing that the tool does.
fn for_tool(common: &Input, filter: &Filter, place: &Place, exchange: &Exchange) -> Vec<Input> {
    let hosts_name = exchange.tool_name();
    let hosts_input = exchange.tool_input();
    let mut inputs = Vec::new();
    for call in tool_call::all(exchange) {
        let mcp = if call.kind.is_none() { mcp_tool(&hosts_name, filter, place, exchange) } else { None };
        let passes = match filter {
            Filter::All | Filter::Cause(_) => true,
            Filter::Tool(Tool::Mcp) => mcp.is_some(),
            Filter::Tool(kind) => call.kind == Some(*kind),
            Filter::Mcp(wanted) => mcp.as_ref().is_some_and(|name| wanted.includes(name)),
        };
        if !passes {
            continue;
        }
        let name = match mcp {
            Some(McpName { server, tool: Some(tool) }) if !server.is_empty() => {
                format!("mcp__{server}__{tool}").replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
            }
            _ => tool_name(&call).unwrap_or(&hosts_name).to_string(),
        };
        let mut input = common.clone();
        if name != hosts_name {
            input.insert("host_tool_name".into(), hosts_name.as_str().into());
        }
        input.insert("tool_name".into(), name.into());
        input.insert("tool_input".into(), tool_input(hosts_input.clone(), call, &place.cwd).into());
        inputs.push(input);
    }
    inputs
}

/// The host's `input`, with the keys that the common protocol has for the `call`.
fn tool_input(mut input: Input, call: ToolCall, cwd: &Path) -> Input {
    input.extend(call.keys);
    let path = call.path.map(|path| paths::collapse(&cwd.join(path)).display().to_string());
    let path_key = if call.kind == Some(Tool::Search) { "path" } else { "file_path" };
    for (key, value) in [(path_key, path), ("command", call.command), ("url", call.url)] {
        if let Some(value) = value {
            input.insert(key.into(), value.into());
        }
    }
    if let Some(content) = call.content {
        input.insert("content".into(), content.into());
    } else if call.kind == Some(Tool::Edit) && call.called.is_none() {
        input.insert("old_string".into(), json!(call.old.join("\n")));
        input.insert("new_string".into(), json!(call.new.join("\n")));
    }
    input
}

/// The MCP tool that the host calls `name`, if it is one. Its server is empty if the name cannot be split.
fn mcp_tool(name: &str, filter: &Filter, place: &Place, exchange: &Exchange) -> Option<McpName> {
    let owner = place.owner();
    let adapter = descriptor::load::<Adapter>(owner.registry(), exchange.host, &mut Report::default());
    let dialects = adapter.as_ref().and_then(|adapter| adapter.dialect.mcp_tool.as_ref());
    let spellings = dialects.into_iter().chain(exchange.protocols.list(|protocol| &protocol.mcp_tools));
    let fitting: Vec<&String> = spellings.filter(|spelling| mcp_name::fits(spelling, name)).collect();
    if fitting.is_empty() {
        return None;
    }
    // A server's name may hold the separator, so only the known names say where it ends.
    let config =
        config::document(&owner.resolver()).ok().and_then(|document| document.value().ok()).unwrap_or_default();
    let configured = config["mcp"].as_object().into_iter().flat_map(Map::keys);
    let filtered = if let Filter::Mcp(wanted) = filter { Some(&wanted.server) } else { None };
    let servers: Vec<&String> = configured.chain(filtered).collect();
    let split = fitting
        .iter()
        .filter(|spelling| spelling.contains("SERVER"))
        .find_map(|spelling| McpName::split(spelling, name, servers.iter().copied()));
    Some(split.unwrap_or(McpName { server: String::new(), tool: Some(name.into()) }))
}

/// The tool's name in the common protocol. None for a tool that keeps the host's name.
fn tool_name(call: &ToolCall) -> Option<&str> {
    let usual = match call.kind? {
        Tool::Shell => "Bash",
        Tool::Read => "Read",
        Tool::Search => "Grep",
        Tool::Edit if call.content.is_some() => "Write",
        Tool::Edit => "Edit",
        Tool::Web if call.url.is_some() => "WebFetch",
        Tool::Web => "WebSearch",
        Tool::Mcp => return None,
    };
    Some(call.called.as_deref().unwrap_or(usual))
}

/// The event's name in the common protocol.
fn event_name(event: Event) -> &'static str {
    match event {
        Event::SessionStart => "SessionStart",
        Event::Prompt => "UserPromptSubmit",
        Event::BeforeTool => "PreToolUse",
        Event::AfterTool => "PostToolUse",
        Event::Stop => "Stop",
        Event::SessionEnd => "SessionEnd",
        Event::ToolFailure => "PostToolUseFailure",
        Event::PermissionRequest => "PermissionRequest",
        Event::SubagentStart => "SubagentStart",
        Event::SubagentStop => "SubagentStop",
        Event::BeforeCompact => "PreCompact",
        Event::AfterCompact => "PostCompact",
        Event::BeforeModel => "BeforeModel",
        Event::AfterModel => "AfterModel",
        Event::Notification => "Notification",
    }
}

/// The arguments to give the host, where a script that was `sent` some has answered with `updated` ones. None if it has
/// changed a key that hostwright added, which the host would not read.
pub fn hosts_input(hosts: &Input, sent: &Input, updated: &Input) -> Option<Input> {
    let mut input = hosts.clone();
    // A script may drop a switch. A text that it leaves out stays, since this host's tool may require it.
    if hosts == sent {
        input.retain(|key, value| value.is_string() || updated.contains_key(key));
    }
    for (key, value) in updated.iter().filter(|(key, value)| sent.get(*key) != Some(value)) {
        if sent.contains_key(key) && !hosts.contains_key(key) {
            return None;
        }
        input.insert(key.clone(), value.clone());
    }
    Some(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_to_the_hosts_own_keys_can_be_handed_back() {
        let map = |json: Value| json.as_object().unwrap().clone();
        let hosts = map(json!({"path": "a", "content": "x"}));
        let sent = map(json!({"path": "a", "content": "x", "file_path": "/a"}));
        let handed_back = |updated| hosts_input(&hosts, &sent, &map(updated)).map(Value::Object);
        assert_eq!(handed_back(json!({"file_path": "/a", "content": "y"})), Some(json!({"path": "a", "content": "y"})));
        assert_eq!(handed_back(json!({"file_path": "/b", "content": "x"})), None);

        let hosts = map(json!({"command": "a", "description": "b", "unsafe": true}));
        let cleaned = hosts_input(&hosts, &hosts, &map(json!({"command": "a"})));
        assert_eq!(cleaned, Some(map(json!({"command": "a", "description": "b"}))));
    }
}
