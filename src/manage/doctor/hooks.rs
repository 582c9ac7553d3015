//! Fires each hook's route with a harmless event, and says what would not arrive. No user's command runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::machine;
use crate::host::hook_call::{Action, HookCall, NAME};
use crate::model::hook::Filter;
use crate::model::tool::Tool;
use crate::pipeline::build::Build;
use crate::pipeline::project::Project;
use crate::pipeline::render::hook_routes::HookRoute;
use crate::sys::code::Code;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::report::Report;
use crate::sys::{parallel, process, text};
use crate::workflow::hook::protocols::Protocols;
use crate::workflow::hook::reply;
use crate::workflow::hook::script::{Conventions, Start};

/// The kinds of tool that a sample can stand for, each with the key that a script looks at.
const SAMPLED: [(Tool, &str); 3] = [(Tool::Shell, "command"), (Tool::Edit, "file_path"), (Tool::Read, "file_path")];

#[derive(Serialize)]
pub struct HookReport {
    #[serde(skip)]
    pub host: String,
    pub hook: String,
    /// True if the host runs the user's command itself, without hostwright.
    pub plain: bool,
    /// What would not arrive, at the command or from it.
    pub gaps: Vec<String>,
}

/// The hostwright that the hosts would start, if it is safe to run.
struct Installed<'a> {
    program: PathBuf,
    root: &'a Path,
}

/// The installed hostwright does not understand a call.
struct NoAnswer;

pub fn check(project: &Project, build: &Build, report: &mut Report) -> Result<Vec<HookReport>, Error> {
    let routes = &build.rendered.hooks;
    check_commands(project, routes, report)?;
    let installed = find_installed(project, routes, build.kit.pin.is_some(), report);
    let results = parallel::map(routes, |route| {
        let protocols = Protocols::of(project.registry(), &route.host)?;
        Ok::<_, Error>(gaps(route, &protocols, installed.as_ref()))
    });
    let mut reports = Vec::new();
    let mut is_understood = true;
    for (route, result) in routes.iter().zip(results) {
        let gaps = result?.unwrap_or_else(|NoAnswer| {
            is_understood = false;
            vec!["the `hostwright` on PATH does not answer its call".into()]
        });
        reports.push(HookReport { host: route.host.clone(), hook: route.label.clone(), plain: route.is_plain, gaps });
    }
    if let Some(Installed { program, .. }) = installed.filter(|_| !is_understood) {
        let message = format!("`{}` does not answer the calls of the hooks, so they do nothing", program.display());
        let help = format!("put hostwright {} or later first on PATH", env!("CARGO_PKG_VERSION"));
        report.push(Diagnostic::warning(Code::MissingCommand, message).with_help(help));
    }
    Ok(reports)
}

/// Warns if hooks need a hostwright that they cannot reach.
fn find_installed<'a>(
    project: &'a Project,
    routes: &[HookRoute],
    is_pinned: bool,
    report: &mut Report,
) -> Option<Installed<'a>> {
    let root = project.root();
    let needing: BTreeSet<&str> = routes.iter().filter(|route| !route.is_plain).map(|route| &*route.host).collect();
    if needing.is_empty() {
        return None;
    }
    let pinned_copy = std::env::current_exe().ok().filter(|this| is_pinned && machine::is_foreign(this, root));
    let lacks_git = is_pinned && process::find("git", root).is_none();
    let Some(program) = pinned_copy.or_else(|| process::find(NAME, root)).filter(|_| !lacks_git) else {
        let has_guard = routes.iter().any(|route| route.call.action == Action::Guard);
        let permissions = if has_guard { ", and the permissions that a hook enforces do not hold" } else { "" };
        let (cause, help) = match (lacks_git, is_pinned) {
            (true, _) => {
                ("`git` is not on PATH", "add its folder to PATH; hooks reach the repository's hostwright through it")
            }
            (_, true) => (
                "`hostwright` is not on PATH",
                "install the repository's dependencies, and run their `hostwright doctor`",
            ),
            _ => ("`hostwright` is not on PATH", "add its folder to PATH"),
        };
        let message = format!("{cause}, so hooks do nothing in {}{permissions}", text::enumerate(needing));
        report.push(Diagnostic::warning(Code::MissingCommand, message).with_help(help));
        return None;
    };
    // A copy in the clone may be a stranger's program, so the one that is running stands in for it.
    let program = if machine::is_foreign(&program, root) { std::env::current_exe().ok()? } else { program };
    Some(Installed { program, root })
}

/// Warns of each user's command that cannot start.
fn check_commands(project: &Project, routes: &[HookRoute], report: &mut Report) -> Result<(), Diagnostic> {
    let conventions = Conventions::load()?;
    let mut seen = BTreeSet::new();
    for route in routes {
        let (Action::Command { run: Some(run), windows }, Some(at)) = (&route.call.action, &route.at) else { continue };
        // The user's own hooks start in whichever project the host is in.
        if project.scope().is_user() || (cfg!(windows) && windows.is_some()) {
            continue;
        }
        let start = Start::of(run, project.root(), &conventions);
        let with_crlf = start.script_with_crlf().filter(|_| route.is_plain && cfg!(unix)).map(|name| {
            let help = format!(
                "add `{} text eol=lf` to .gitattributes, and check it out again",
                name.trim_start_matches("./")
            );
            (format!("`{name}` has CRLF line ends"), help)
        });
        if let Some((obstacle, help)) = start.obstacle(project.root()).or(with_crlf)
            && seen.insert((run, obstacle.clone()))
        {
            let warning = Diagnostic::warning(Code::MissingCommand, format!("a hook cannot run: {obstacle}"));
            report.push(at.child("run").mark_value(warning.with_help(help)).without_excerpt());
        }
    }
    Ok(())
}

fn gaps(route: &HookRoute, protocols: &Protocols, installed: Option<&Installed>) -> Result<Vec<String>, NoAnswer> {
    if route.is_untranslated {
        return Ok(vec!["it gets this host's own JSON, and its answer is not translated".into()]);
    }
    if route.is_plain {
        return Ok(Vec::new());
    }
    let Some(installed) = installed else {
        return Ok(vec!["it does not run, since hostwright cannot be started".into()]);
    };
    let mut gaps = installed.missing_inputs(&route.call, protocols)?;
    if matches!(route.call.action, Action::Command { .. }) {
        gaps.extend(reply::shortfalls(route.call.event, protocols).into_iter().map(String::from));
    }
    Ok(gaps)
}

impl Installed<'_> {
    /// Fires `call` for each kind of tool that it is for, or else once.
    fn missing_inputs(&self, call: &HookCall, protocols: &Protocols) -> Result<Vec<String>, NoAnswer> {
        let mut gaps = Vec::new();
        let mut has_fired = false;
        for (kind, key) in SAMPLED {
            let is_wanted = call.event.is_about_tool() && [Filter::All, Filter::Tool(kind)].contains(&call.filter);
            let Some(sample) = protocols.sample(kind).filter(|_| is_wanted) else { continue };
            has_fired = true;
            let inputs = self.fire(call, sample)?;
            if inputs.is_empty() || !inputs.iter().all(|input| input["tool_input"][key].is_string()) {
                gaps.push(format!("a call to a tool of the kind `{kind}` arrives without `{key}`"));
            }
        }
        if !has_fired {
            self.fire(&HookCall { filter: Filter::All, ..call.clone() }, &json!({}))?;
        }
        Ok(gaps)
    }

    /// What the call's command would get.
    fn fire(&self, call: &HookCall, payload: &Value) -> Result<Vec<Value>, NoAnswer> {
        // Whatever the installed version makes of these arguments, the user's command is not among them.
        let harmless = Action::Command { run: Some("true".into()), windows: None };
        let mut arguments = vec!["hook".into(), "--dry-run".into(), "-C".into(), self.root.display().to_string()];
        arguments.extend(HookCall { action: harmless, ..call.clone() }.words());
        let printed = machine::output(&self.program, &arguments, payload.to_string(), self.root).ok_or(NoAnswer)?;
        serde_json::from_str(&printed).map_err(|_| NoAnswer)
    }
}
