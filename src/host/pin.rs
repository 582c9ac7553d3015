//! How a hook reaches the hostwright that its repository has as a dependency.
//!
//! One line must serve sh, PowerShell and cmd, from any folder, and they have no way in common to name a file from the
//! project's root. A git alias has one: git runs it from the top of the checkout, in an `sh` that git brings to Windows.

use super::hook_call::NAME;
use crate::model::hook_dialect::HookDialect;
use crate::sys::{paths, scope};

/// A repository that has hostwright as a dependency.
#[derive(Clone, Debug)]
pub struct Pin {
    /// The project's folder, from the top of its checkout.
    pub folder: String,
}

/// What a line for a host with this `dialect` has where it would start hostwright.
pub fn program(pin: Option<&Pin>, dialect: &HookDialect) -> String {
    let Some(Pin { folder }) = pin else { return NAME.into() };
    // The shells quote in different ways, so a wildcard stands for what would need quotes.
    let folder = folder.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c), "*");
    let script = paths::join(&folder, scope::PIN_SCRIPT);
    let setting = match &dialect.project_variable {
        Some(variable) => format!("'alias.{NAME}=!IFS=; sh ${{{variable}:-./{folder}}}/{}'", scope::PIN_SCRIPT),
        None if dialect.no_quotes => format!("alias.{NAME}=!{script}"),
        // `sh` needs no executable bit, which Windows cannot set. Without its file it would exit 2, which is a refusal.
        None => format!("\"alias.{NAME}=!test -f {script} && sh {script}\""),
    };
    format!("git -c {setting} {NAME}")
}

/// `line` as it would be in a repository with no pin.
pub fn without_alias(line: &str) -> &str {
    let unpinned = || {
        let (setting, _) = line.strip_prefix("git -c ")?.split_once(&format!(" {NAME} "))?;
        setting.contains(scope::PIN_SCRIPT).then(|| &line["git -c ".len() + setting.len() + 1..])
    };
    unpinned().unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_the_alias_is_taken_off_again_and_no_other() {
        let with_variable = HookDialect { project_variable: Some("ROOT".into()), ..HookDialect::default() };
        let without_quotes = HookDialect { no_quotes: true, ..HookDialect::default() };
        for dialect in [HookDialect::default(), with_variable, without_quotes] {
            for folder in ["", "apps/a hostwright b"] {
                let line = program(Some(&Pin { folder: folder.into() }), &dialect) + " hook stop";
                assert_eq!(without_alias(&line), "hostwright hook stop", "{line}");
            }
        }
        let users = "git -c core.pager=cat log hostwright hook";
        assert_eq!(without_alias(users), users);
    }
}
