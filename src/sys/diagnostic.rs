//! What we tell the user about their input: a stable code, a position and a next step.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::code::Code;
use super::secrets;
use super::text::line_start;
use super::windows_error;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is written until it is fixed.
    Error,
    /// The run goes on, but the result may not be what was meant.
    Warning,
    /// For information.
    Note,
}

/// One finding about a project or a descriptor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Details {
    code: Code,
    severity: Severity,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    message: String,
    help: Option<String>,
    #[serde(skip)]
    excerpt: Option<Excerpt>,
}

/// The part of a source line that is worth showing, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub marked: Range<usize>,
}

impl Excerpt {
    /// The part `shown` of `text`, without its secrets. The text around it is searched too, since the name
    /// that identifies a secret may be on the line above.
    fn new(text: &str, shown: Range<usize>, marked: Range<usize>) -> Self {
        const SEARCH_MARGIN: usize = 4096;
        let from = text.floor_char_boundary(shown.start.saturating_sub(SEARCH_MARGIN));
        let to = text.floor_char_boundary(shown.end + SEARCH_MARGIN);
        let around = &text[from..to];
        let secret_spans = secrets::find(around);
        let shown_up_to = |end: usize| secrets::hide_spans(around, shown.start - from..end - from, &secret_spans);
        // Hiding a secret changes the length of the text, so the marked range is measured again.
        let marked = shown_up_to(marked.start).len()..shown_up_to(marked.end).len();
        Self { text: shown_up_to(shown.end), marked }
    }
}

/// Hides the secrets in `message`, which may quote the user's text.
fn without_secrets(message: String) -> String {
    match secrets::hide(&message) {
        Cow::Owned(hidden) => hidden,
        Cow::Borrowed(_) => message,
    }
}

impl Diagnostic {
    /// A stable name for the kind of finding, such as `unknown-key`.
    pub fn code(&self) -> &str {
        self.0.code.as_ref()
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What is wrong, in a sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The next step.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file that it is about, from the project's root where it is inside the project.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line and column in that file, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.line.zip(self.0.column)
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            code,
            severity: Severity::Error,
            file: None,
            line: None,
            column: None,
            message: without_secrets(message.into()),
            help: None,
            excerpt: None,
        }))
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::error(code, message).with_severity(Severity::Warning)
    }

    /// A value that is not allowed there.
    pub(crate) fn invalid(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::error(Code::Invalid, message).with_help(help)
    }

    pub(crate) fn io(action: &str, file: &str, error: &std::io::Error) -> Self {
        let help = if windows_error::may_be_in_use(error) {
            "close any program that has it open, check its permissions, then run this again"
        } else if windows_error::forbids_links(error) {
            "switch Developer Mode on, so that Windows allows symbolic links, then run this again"
        } else {
            "check the path's permissions and the free space, then run this again"
        };
        Self::error(Code::Io, format!("cannot {action} `{file}`: {error}")).in_file(file).with_help(help)
    }

    pub(crate) fn bad_pattern(typed: &str, help: &str) -> Self {
        Self::error(Code::BadPattern, format!("`{}` is not a valid pattern", shorten(typed.trim()))).with_help(help)
    }

    /// An error for a `name` that is not among the `known` ones. The help suggests the closest.
    pub(crate) fn unknown<S: AsRef<str>>(
        code: Code,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().into()).collect();
        let help = match closest(name, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => format!("remove it: there is no {kind} to choose from"),
            None => format!("use one of: {}", known.join(", ")),
        };
        Self::error(code, format!("unknown {kind} `{}`", shorten(name))).with_help(help)
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(without_secrets(help.into()));
        self
    }

    pub(crate) fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// Points at the bytes `span` of `text`, which is the content of `file`.
    pub(crate) fn at(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        const CONTEXT_BYTES: usize = 100;
        let start = text.floor_char_boundary(span.start);
        let line_begin = line_start(text, start);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |n| start + n);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)).max(line_begin);
        let to = text.floor_char_boundary(start + CONTEXT_BYTES).min(line_end);
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        self.0.line = Some(text[..line_begin].matches('\n').count() + 1);
        self.0.column = Some(text[line_begin..start].chars().count() + 1);
        self.0.excerpt = Some(Excerpt::new(text, from..to, start..end));
        self.in_file(file)
    }

    /// For a line that holds a secret, which must not reach a terminal or a CI log.
    pub(crate) fn without_excerpt(mut self) -> Self {
        self.0.excerpt = None;
        self
    }

    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_ref()
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.0.code == code
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.position()) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            _ => {}
        }
        f.write_str(self.message())
    }
}

/// The known name that the user most likely meant by `typed`.
pub(crate) fn closest<'a, S: AsRef<str>>(typed: &str, known: &'a [S]) -> Option<&'a str> {
    let typed = shorten(typed).to_lowercase();
    let names = || known.iter().map(AsRef::as_ref);
    let nearest = names()
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|(distance, name)| *distance <= (name.len() / 3).max(1))
        .min();
    if let Some((_, name)) = nearest {
        return Some(name);
    }
    // It is no typo, but one of the two may be an abbreviation of the other.
    let abbreviates = |short: &str, long: &str| short.len() > 2 && long.starts_with(short);
    names().find(|name| abbreviates(&typed, name) || abbreviates(name, &typed))
}

/// User text, cut to a length that suits a message.
pub(crate) fn shorten(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    // Secrets are hidden first, since one that is cut short might not be recognised.
    let text = secrets::hide(text);
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_string(),
    }
}

/// Why an operation did not happen. The project's files are as they were before it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The config, a source, a descriptor or a file that we edit is not valid.
    #[error("{}", summary(.0))]
    Invalid(Vec<Diagnostic>),
    /// Writing would overwrite something that hostwright did not write.
    #[error("{}", summary(.0))]
    Conflict(Vec<Diagnostic>),
    /// The file system refused a change.
    #[error("{}", summary(.0))]
    Io(Vec<Diagnostic>),
}

impl Error {
    /// Everything that was found, warnings included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Invalid(diagnostics) | Self::Conflict(diagnostics) | Self::Io(diagnostics) => diagnostics,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        if diagnostic.is(Code::Io) { Self::Io(vec![diagnostic]) } else { Self::Invalid(vec![diagnostic]) }
    }
}

fn summary(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    errors.map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_or_an_abbreviation_suggests_the_known_name() {
        let known = ["file", "description"];
        for (typed, expected) in
            [("fiel", Some("file")), ("FILE", Some("file")), ("desc", Some("description")), ("de", None)]
        {
            assert_eq!(closest(typed, &known), expected, "{typed}");
        }
    }
}
