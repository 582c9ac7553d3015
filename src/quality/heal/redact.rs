//! Expands references to the environment, and takes secrets out of what a server says.

use std::cmp::Reverse;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, NoExpand, Regex};
use serde_json::Value;

use crate::formats::env_text::EnvText;
use crate::model::server::{Server, ServerEntry};
use crate::sys::secrets::{self, HIDDEN};

/// A referenced value this long is hidden whatever its name. A shorter one is too likely a word.
const OPAQUE_LENGTH: usize = 8;
/// A word or number this long is not taken for an ordinary one.
const UNUSUAL_LENGTH: usize = 12;
/// A shorter part of a secret is not hidden.
const MIN_PART_LENGTH: usize = 4;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("no input can make the pattern invalid")
}

static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"[A-Za-z0-9_-]{16,}"));
static URL_PASSWORD: LazyLock<Regex> = LazyLock::new(|| regex(r"://[^/:@\s]*:([^/\s]+)@"));

/// `text` with the value of each variable, as a host would pass it.
pub fn expand(text: &EnvText) -> Result<String, String> {
    text.try_replace(|variable| match (env::var(variable.name), variable.default) {
        (Ok(value), Some(default)) if value.is_empty() => Ok(default.into()),
        (Ok(value), _) => Ok(value),
        (Err(_), Some(default)) => Ok(default.into()),
        (Err(_), None) => Err(format!("needs the environment variable `{}`, which is not set", variable.name)),
    })
}

/// Hides secrets in text. They are sorted with the longest first, since one may contain another.
pub struct Redactor(Vec<Secret>);

struct Secret {
    text: String,
    /// The regex that finds the secret, where a search for `text` would find too much or too little.
    pattern: Option<Regex>,
    placeholder: String,
}

impl Secret {
    fn new(text: String, placeholder: String) -> Self {
        let pattern: Option<String> = if is_ordinary(&text) {
            // An ordinary word is kept where it is part of a longer name, such as a tool's.
            Some(format!(r"\b{text}\b"))
        } else if text.contains(|c: char| !c.is_ascii_alphanumeric()) {
            Some(text.chars().map(spellings).collect())
        } else {
            None
        };
        let pattern = pattern.and_then(|pattern| Regex::new(&pattern).ok());
        Self { text, pattern, placeholder }
    }

    fn hide(&self, text: &str) -> String {
        match &self.pattern {
            Some(pattern) => pattern.replace_all(text, NoExpand(&self.placeholder)).into_owned(),
            None => text.replace(&self.text, &self.placeholder),
        }
    }
}

/// A regex for `c` as it is, as a URL encodes it, and as JSON escapes it.
fn spellings(c: char) -> String {
    let plain = c.to_string();
    if c.is_ascii_alphanumeric() {
        return plain;
    }
    let percent: String = plain.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let unicode: String = plain.encode_utf16().map(|unit| format!(r"\\u{unit:04x}")).collect();
    let short_escape = match c {
        ' ' => r"|\+",
        '\n' => r"|\\n",
        _ => "",
    };
    let backslash = if matches!(c, '"' | '\\' | '/') { r"\\?" } else { "" };
    format!("(?:(?i:{percent}|{unicode}){short_escape}|{backslash}{})", regex::escape(&plain))
}

impl Redactor {
    pub fn new(root: &Path, server: Option<&Server>) -> Self {
        let mut secret_values = inherited_secrets();
        let mut hidden = Vec::new();
        let settings = server.map(|server| named_values(&server.to_entry())).unwrap_or_default();
        for (name, written) in settings {
            let written = EnvText::from(written);
            secret_values.extend(secret_parts(&name, &expand(&written).unwrap_or_default()));
            for variable in written.variables() {
                let value = env::var(variable.name).unwrap_or_default();
                if value.len() >= OPAQUE_LENGTH || secrets::is_worth_hiding(variable.name, &value) {
                    hidden.push(Secret::new(value, format!("${{{}}}", variable.name)));
                }
            }
        }
        hidden.extend(secret_values.into_iter().map(|value| Secret::new(value, HIDDEN.to_string())));
        // The project's path differs between checkouts.
        if root.parent().is_some() {
            hidden.push(Secret::new(root.display().to_string(), "<project>".into()));
        }
        hidden.sort_by_key(|secret| Reverse(secret.text.len()));
        Self(hidden)
    }

    /// `text` without the known secrets, and without any long word that looks like one.
    pub fn text(&self, text: &str) -> String {
        let mut text = text.to_string();
        for secret in &self.0 {
            text = secret.hide(&text);
        }
        let hide = |word: &Captures| {
            if secrets::is_worth_hiding("", &word[0]) { HIDDEN.into() } else { word[0].to_string() }
        };
        LONG_WORD.replace_all(&text, hide).into_owned()
    }

    /// Replaces each number in `value` that is a secret, such as an argument's default.
    pub fn numbers(&self, value: &mut Value) {
        match value {
            Value::Array(elements) => {
                for element in elements {
                    self.numbers(element);
                }
            }
            Value::Object(map) => {
                for child in map.values_mut() {
                    self.numbers(child);
                }
            }
            Value::Number(number) => {
                let digits = number.to_string();
                if let Some(secret) = self.0.iter().find(|secret| secret.text == digits) {
                    *value = secret.placeholder.as_str().into();
                }
            }
            _ => {}
        }
    }
}

/// The secrets in the environment, all of which a server inherits.
fn inherited_secrets() -> Vec<String> {
    let mut values = Vec::new();
    for (name, value) in env::vars_os() {
        if let (Some(name), Some(value)) = (name.to_str(), value.to_str()) {
            values.extend(secret_parts(name, value));
        }
    }
    // `AUTH_STYLE=string` on one machine must not change the snapshot for everyone.
    values.retain(|value| !is_ordinary(value));
    values
}

/// A short word in lower case, or a short number.
fn is_ordinary(value: &str) -> bool {
    value.len() < UNUSUAL_LENGTH
        && (value.bytes().all(|byte| byte.is_ascii_lowercase()) || value.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Each value in a server's entry, after the name that it is given: a variable, a header, a flag or a query parameter.
fn named_values(server: &ServerEntry) -> Vec<(String, String)> {
    let mut pairs: Vec<_> = server.env.clone().into_iter().chain(server.headers.clone()).collect();
    let mut previous_flag = "";
    for word in server.command.iter().chain(&server.args).chain(&server.url) {
        pairs.push((previous_flag.to_string(), word.clone()));
        for (name, value) in word.split(['?', '&']).filter_map(|part| part.split_once('=')) {
            pairs.push((name.to_string(), value.to_string()));
        }
        if let Some((header, value)) = word.split_once(": ") {
            pairs.push((header.to_string(), value.to_string()));
        }
        previous_flag = if word.starts_with('-') && !word.contains('=') { word } else { "" };
    }
    pairs
}

/// A secret, and the parts of it that a server may repeat alone: the token after `Bearer`, or a password.
fn secret_parts(name: &str, value: &str) -> Vec<String> {
    if !secrets::is_worth_hiding(name, value) || value.starts_with('-') {
        return Vec::new();
    }
    let password = URL_PASSWORD.captures(value).and_then(|groups| groups.get(1)).map(|group| group.as_str());
    let parts = [Some(value), value.split_whitespace().last(), password];
    parts.into_iter().flatten().filter(|part| part.len() >= MIN_PART_LENGTH).map(str::to_string).collect()
}
