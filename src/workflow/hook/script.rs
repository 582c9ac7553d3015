//! The program or script that a user's command starts, and what keeps it from running.

use std::io::{Read, Write};
use std::iter::successors;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempPath;

use crate::formats::strings::Pattern;
use crate::registry::builtin;
use crate::sys::diagnostic::Diagnostic;
use crate::sys::{file, limits, paths, process, text};

/// How much of a script is searched for the end of its first line.
const FIRST_LINE_BYTES: u64 = 1024;

/// `rules/hooks.yaml`.
#[derive(Deserialize)]
pub struct Conventions {
    /// The variables in which scripts expect the project's root.
    pub root_variables: Vec<String>,
    /// The ways in which a command names that root.
    root_spellings: Vec<String>,
    /// What an interpreter says, with the status of a refusal, when it finds no script.
    pub no_script: Pattern,
    /// The programs that take a script as their first argument, and cannot read it with CRLF line ends.
    shells: Vec<String>,
    /// The other programs that take one.
    interpreters: Vec<String>,
    /// The words that a shell runs itself.
    builtins: Vec<String>,
}

/// What the first simple command of a line starts.
pub struct Start {
    /// A program that is looked up on PATH.
    program: Option<String>,
    script: Option<Script>,
}

struct Script {
    /// As the command names it.
    name: String,
    path: PathBuf,
    /// Where the command names it.
    span: Range<usize>,
    /// The command starts the file itself, with no interpreter before it.
    is_direct: bool,
    needs_lf: bool,
}

impl Conventions {
    pub fn load() -> Result<Self, Diagnostic> {
        builtin::data("rules/hooks.yaml")
    }
}

impl Start {
    /// Both parts are None for a line that only a shell can make sense of. It starts in `root`.
    pub fn of(line: &str, root: &Path, conventions: &Conventions) -> Self {
        let mut start = Self { program: None, script: None };
        let mut words = words(line).skip_while(|span| is_assignment(&line[span.clone()]));
        let Some(first_span) = words.next() else { return start };
        let Some(first) = literal(&line[first_span.clone()], conventions) else { return start };
        let script = |name: String, span, is_direct, needs_lf| Script {
            path: root.join(&name),
            name,
            span,
            is_direct,
            needs_lf,
        };

        let name = paths::split(&first).1.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_string();
        let is_shell = conventions.shells.contains(&name);
        if is_shell || conventions.interpreters.contains(&name) {
            // After an option such as `-c` or `-m`, the next word is no file.
            let is_switch =
                |span: &Range<usize>| line[span.clone()].starts_with('-') && !line[span.clone()].contains(['c', 'm']);
            let operand = words.find(|span| !is_switch(span));
            let file = operand.and_then(|span| Some((literal(&line[span.clone()], conventions)?, span)));
            let file =
                file.filter(|(name, _)| name.contains(['.', '/']) && !name.starts_with('-') && !name.contains('('));
            start.script = file.map(|(name, span)| script(name, span, false, is_shell));
        } else if first.contains('/') {
            start.script = Some(script(first, first_span, true, true));
            return start;
        }
        start.program = Some(first).filter(|first| !conventions.builtins.contains(first));
        start
    }

    /// Why the command cannot start in `root`, and what to do about it.
    pub fn obstacle(&self, root: &Path) -> Option<(String, String)> {
        if let Some(program) = self.program.as_ref().filter(|program| process::find(program, root).is_none()) {
            return Some((format!("`{program}` is not on PATH"), "install it, or correct `run`".into()));
        }
        if let Some(Script { name, .. }) = self.script.as_ref().filter(|script| !script.path.exists()) {
            return Some((format!("`{name}` does not exist"), "add the file, or correct `run`".into()));
        }
        let script = self.script.as_ref().filter(|script| script.is_direct && cfg!(unix))?;
        let is_executable = script.path.metadata().is_ok_and(|metadata| file::is_executable(&metadata));
        let name = &script.name;
        (!is_executable).then(|| (format!("`{name}` is not executable"), format!("run `chmod +x {name}`")))
    }

    /// The name of the script, if its CRLF line ends would break it.
    pub fn script_with_crlf(&self) -> Option<&str> {
        let script = self.script.as_ref().filter(|script| script.needs_lf)?;
        let mut start = Vec::new();
        let opened = script.path.is_file().then(|| std::fs::File::open(&script.path).ok())??;
        opened.take(FIRST_LINE_BYTES).read_to_end(&mut start).ok()?;
        (!start.contains(&0) && text::line_ending(&start) == "\r\n").then_some(&script.name)
    }

    /// `line` with a copy of its script that has LF line ends, if it needs one. The copy lies beside the original, where
    /// the script looks for its neighbours, until the path is dropped.
    pub fn with_lf_script(&self, line: &str) -> Option<(String, TempPath)> {
        self.script_with_crlf()?;
        let script = self.script.as_ref()?;
        let (bytes, metadata) = file::read(&script.path, &script.name, limits::TEXT_BYTES).ok()??;
        let suffix = format!("-{}", script.path.file_name()?.to_str()?);
        let mut copy =
            tempfile::Builder::new().prefix(".lf").suffix(&suffix).tempfile_in(script.path.parent()?).ok()?;
        copy.write_all(&text::without_cr(&bytes)).ok()?;
        copy.as_file().set_permissions(metadata.permissions()).ok()?;
        let word = shlex::try_quote(copy.path().to_str()?).ok()?.into_owned();
        Some(([&line[..script.span.start], &word, &line[script.span.end..]].concat(), copy.into_temp_path()))
    }
}

/// The spans of the words of the first simple command.
fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    successors(Some(next_word(line, 0)), |last| Some(next_word(line, last.end))).take_while(|span| !span.is_empty())
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// The span of the next shell word at or after `from`. It is empty at an operator or the end of a line.
fn next_word(line: &str, from: usize) -> Range<usize> {
    let start = line.len() - line[from..].trim_start_matches([' ', '\t']).len();
    let mut open_quote = None;
    for (offset, character) in line[start..].char_indices() {
        match open_quote {
            Some(quote) if character == quote => open_quote = None,
            None if character == '"' || character == '\'' => open_quote = Some(character),
            None if character.is_whitespace() || ";|&<>()".contains(character) => return start..start + offset,
            _ => {}
        }
    }
    start..line.len()
}

/// The text of a shell `word`, with the project's root as `.`. None if a shell would expand anything else in it.
fn literal(word: &str, conventions: &Conventions) -> Option<String> {
    let mut text = shlex::split(word)?.pop()?;
    if let Some(rest) = conventions.root_spellings.iter().find_map(|root| text.strip_prefix(root)?.strip_prefix('/')) {
        text = format!("./{rest}");
    }
    (!text.contains(['$', '`', '~', '*', '?', '[', '{', '=', '!']) && !word.contains('\\')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_line_plainly_starts_is_looked_for() {
        let conventions = Conventions::load().unwrap();
        for (line, program, script) in [
            ("./tools/a.sh --fix", None, Some("./tools/a.sh")),
            ("\"$PWD\"/a b", None, Some("./a")),
            ("python3 'my hook.py'; true", Some("python3"), Some("my hook.py")),
            ("python3 -m hook", Some("python3"), None),
            ("jq . | xargs x", Some("jq"), None),
            ("cd web && npm test", None, None),
            ("A=1 ./a", None, Some("./a")),
            ("/usr/bin/python3.11 -u a.py", Some("/usr/bin/python3.11"), Some("a.py")),
            ("bash -e \"$(git rev-parse --show-toplevel)/a.sh\"", Some("bash"), Some("./a.sh")),
            ("sh -ec ./a.sh", Some("sh"), None),
            ("perl guard", Some("perl"), None),
            ("$HOME/a", None, None),
            ("(./a)", None, None),
        ] {
            let start = Start::of(line, Path::new(""), &conventions);
            let name = start.script.as_ref().map(|script| script.name.as_str());
            assert_eq!((start.program.as_deref(), name), (program, script), "{line}");
        }
    }
}
