//! Runs a user's command on an event, and reads its answer.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::answer::{Answer, Decision};
use super::exchange::Exchange;
use super::place::Place;
use super::reply;
use super::script::{Conventions, Start};
use super::script_input::{self, Input};
use super::streak::{MAX_EXTRA_TURNS, Streak};
use crate::formats::syntax::json_stream;
use crate::host::hook_call::{Action, HookCall};
use crate::model::hook::Event;
use crate::sys::diagnostic::{Error, shorten};
use crate::sys::process::{self, Finished};
use crate::sys::{encoding, secrets};

/// The exit status with which a script refuses.
const REFUSED: i32 = 2;

struct Runner<'a> {
    event: Event,
    /// As the user wrote it.
    line: &'a str,
    is_for_powershell: bool,
    folder: PathBuf,
    conventions: Conventions,
    /// It holds for all the runs of one event together.
    deadline: Option<Instant>,
}

pub fn answer(call: &HookCall, place: &Place, exchange: &Exchange) -> Result<Answer, Error> {
    let (line, is_for_powershell) = match &call.action {
        Action::Command { run, windows: Some(windows) } if cfg!(windows) || run.is_none() => (windows, true),
        Action::Command { run: Some(run), .. } => (run, false),
        _ => return Ok(Answer::default()),
    };
    let resolver = place.owner().resolver();
    let streak = call.event.is_stop().then(|| Streak::of(&resolver, exchange, line));
    let inputs = script_input::all(call, place, exchange, streak.as_ref().is_some_and(Streak::is_active));
    let runner = Runner {
        event: call.event,
        line,
        is_for_powershell,
        folder: place.command_folder(),
        conventions: Conventions::load()?,
        deadline: call.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.get().into())),
    };
    let mut answer = runner.run_on_all(&inputs, exchange);
    if let Some(streak) = streak {
        limit_extra_turns(&mut answer, &streak, line)?;
    }
    Ok(answer)
}

fn limit_extra_turns(answer: &mut Answer, streak: &Streak, line: &str) -> Result<(), Error> {
    if answer.decision != Some(Decision::Refuse) || answer.halt.is_some() {
        streak.end();
        return Ok(());
    }
    streak.extend()?;
    if streak.is_at_limit() {
        answer.notices.push(format!(
            "The hook `{}` has asked for {MAX_EXTRA_TURNS} more turns in a row, which is the limit. It still says: {}",
            shorten(line),
            answer.reason()
        ));
        answer.decision = None;
    }
    Ok(())
}

impl Runner<'_> {
    fn run_on_all(&self, inputs: &[Input], exchange: &Exchange) -> Answer {
        let mut combined = Answer::default();
        if inputs.is_empty() {
            return combined;
        }
        let start = Start::of(if self.is_for_powershell { "" } else { self.line }, &self.folder, &self.conventions);
        let with_lf = start.with_lf_script(self.line);
        let line = with_lf.as_ref().map_or(self.line, |(line, _copy)| line);
        let mut allows_all = true;
        for input in inputs {
            let mut answer = self.run(line, input, &start);
            hand_back_input(&mut answer, input, exchange, inputs.len());
            allows_all &= answer.decision.is_some();
            combined.add(answer);
            // The other files could take so long that the host gives up on the hook, and lets the call through.
            if self.event.can_refuse() && combined.decision == Some(Decision::Refuse) {
                break;
            }
        }
        // To approve one file of a patch is not to approve the patch.
        if combined.decision == Some(Decision::Allow) && !allows_all {
            combined.decision = None;
        }
        combined
    }

    fn run(&self, line: &str, input: &Input, start: &Start) -> Answer {
        let mut command = if self.is_for_powershell { process::powershell(line) } else { process::shell(line) };
        command.current_dir(&self.folder);
        command.envs(self.conventions.root_variables.iter().map(|name| (name, &self.folder)));
        let input = Value::Object(input.clone());
        // Windows PowerShell reads its input in the console's code page.
        let text = if self.is_for_powershell { json_stream::ascii(&input) } else { input.to_string() };
        match process::run_to_end(command, text + "\n", self.deadline) {
            Ok(finished) => self.read(&finished, start),
            Err(error) => self.failure(&format!("it cannot be started: {error}")),
        }
    }

    fn read(&self, finished: &Finished, start: &Start) -> Answer {
        let Some(status) = finished.status else { return self.failure("its time ran out") };
        let stdout = encoding::lossy(&finished.stdout);
        let stderr = finished.stderr.text();
        let json = serde_json::from_str(&stdout).ok().map(|json| Answer::from_json(json, self.event));
        if status.code() == Some(REFUSED) {
            // Some interpreters end with this status when they find no script. A line may also mean to refuse then.
            if self.conventions.no_script.is_match(stderr.trim()) && !self.line.contains("exit 2") {
                return self.failure(stderr.trim());
            }
            let mut answer = json.unwrap_or_default();
            if answer.decision != Some(Decision::Refuse) || answer.reasons.is_empty() {
                answer.decide(Decision::Refuse, &stderr);
            }
            return answer;
        }
        let mut answer = match json {
            Some(answer) => answer,
            None if status.success() && matches!(self.event, Event::SessionStart | Event::Prompt) => {
                Answer::context(&stdout)
            }
            None if status.success() && stdout.trim_start().starts_with('{') => {
                self.failure("its answer is not valid JSON")
            }
            None => Answer::default(),
        };
        if status.success() {
            answer.log = stderr;
        } else {
            let said = finished.stderr.last_lines();
            let cause = start.obstacle(&self.folder).map_or(format!("{status}\n{said}"), |(obstacle, _)| obstacle);
            answer.add(self.failure(cause.trim()));
        }
        answer
    }

    fn failure(&self, cause: &str) -> Answer {
        let text = format!("The hook `{}` failed: {cause}", shorten(self.line));
        Answer::failure(secrets::hide(&text).to_string())
    }
}

/// Puts the new arguments in `answer` into the host's terms. Where that cannot be done, the call is refused, since it
/// must not go ahead with the old ones. `runs` is the number of things that the tool does.
fn hand_back_input(answer: &mut Answer, input: &Input, exchange: &Exchange, runs: usize) {
    let Some(updated) = answer.input.take() else { return };
    let Some(sent) = input.get("tool_input").and_then(Value::as_object) else { return };
    let hosts = exchange.tool_input();
    match script_input::hosts_input(&hosts, sent, &updated) {
        Some(new) if new == hosts => {}
        Some(new) if runs == 1 => answer.input = Some(new),
        _ => answer.decide(Decision::Refuse, &reply::call_again_with(&updated.into())),
    }
}
