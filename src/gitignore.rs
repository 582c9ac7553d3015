//! `.gitignore` files. A user's global one is left out, so that every machine gets the same answer.

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{limits, paths};

/// The patterns in force in one folder: its own, and those of the folders above.
#[derive(Clone, Default)]
pub struct Rules(Option<Arc<Layer>>);

struct Layer {
    folder: String,
    patterns: Gitignore,
    above: Rules,
}

impl Rules {
    /// These with `lines` on top, which apply from `folder`. Git too passes over a line that is not valid.
    pub fn with<'a>(&self, folder: &str, lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        lines.into_iter().for_each(|line| drop(builder.add_line(None, line)));
        match builder.build() {
            Ok(patterns) if !patterns.is_empty() => {
                Self(Some(Layer { folder: folder.into(), patterns, above: self.clone() }.into()))
            }
            _ => self.clone(),
        }
    }

    /// These with the patterns in `file`, if it exists. Like git, it follows no link.
    pub fn with_file(&self, folder: &str, file: &Path) -> Self {
        match (!file.is_symlink()).then(|| paths::read(file, "", limits::YAML_BYTES)) {
            Some(Ok(Some((bytes, _)))) => {
                self.with(folder, String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines())
            }
            _ => self.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// What the last pattern that matches `path` itself says: true to ignore it, false to take it back.
    pub fn verdict(&self, path: &str, is_folder: bool) -> Option<bool> {
        let layer = self.0.as_ref()?;
        let own = path.strip_prefix(&layer.folder).unwrap_or(path).trim_start_matches('/');
        match layer.patterns.matched(own, is_folder) {
            Match::None => layer.above.verdict(path, is_folder),
            found => Some(found.is_ignore()),
        }
    }

    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        self.verdict(path, is_folder) == Some(true)
    }
}
