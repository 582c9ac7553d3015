//! What `import` adds to a plan, and what that obliges `uninstall` to leave.

use std::collections::BTreeMap;

use serde_json::Value;

use super::history::History;
use super::manifest::{Record, UnitKind};
use crate::diagnostic::Diagnostic;
use crate::digest;
use crate::edit::{APPEND, block};
use crate::limits;
use crate::load::folder::File;
use crate::load::sources;
use crate::paths::{self, Resolver};
use crate::render::NOTICE;
use crate::render::output::{Content, Output, Unit};
use crate::syntax::{front_matter, pointer};
use crate::text::{self, Encoding};

/// Files as they are to be taken, in place of what is on disk. None is no file.
pub type Pending = BTreeMap<String, Option<File>>;

#[derive(Default)]
pub struct Takeover {
    /// The originals, without what has moved to the sources. A copy is saved of each that changes.
    pub files: Pending,
    /// By path: the units that hold what was imported.
    pub marks: BTreeMap<String, Vec<Mark>>,
    /// A file with a conflict is left as it is, instead of stopping the rest.
    pub skips_conflicts: bool,
}

pub enum Mark {
    /// The file, or all of its block.
    Whole,
    Unit(Unit),
    /// A rule that it carries: the source, and the file that the text goes back to.
    Rule([String; 2]),
}

impl Takeover {
    pub(super) fn mark(&self, record: &mut Record) {
        for mark in self.marks.get(&record.path).into_iter().flatten() {
            match mark {
                Mark::Unit(unit) if record.at != pointer::join(&unit.path) => continue,
                Mark::Unit(unit) if record.sha256 != digest::of_value(&unit.value) => continue,
                Mark::Rule(rule) if !record.before.rules.contains(rule) => record.before.rules.push(rule.clone()),
                _ => {}
            }
            record.before.imported = true;
            // It is ours now, and goes when its source does. For a block, the flag is about its markers.
            record.before.unit &= record.unit == UnitKind::Block;
        }
    }
}

/// What hostwright has written in a project.
#[derive(Default)]
pub struct Written(BTreeMap<String, Vec<Record>>);

impl Written {
    pub fn read(resolver: &Resolver) -> Result<Self, Diagnostic> {
        Ok(Self(History::read(resolver)?.by_path))
    }

    fn records(&self, path: &str, unit: UnitKind) -> impl Iterator<Item = &Record> {
        self.0.get(path).into_iter().flatten().filter(move |record| record.unit == unit)
    }

    pub fn has(&self, path: &str, unit: UnitKind) -> bool {
        self.records(path, unit).next().is_some()
    }

    /// Whether a unit of ours is the top-level `key` of a structured file, or lies in it.
    pub fn has_part_of(&self, path: &str, key: &str) -> bool {
        let mut records = self.0.get(path).into_iter().flatten();
        records.any(|record| pointer::split(&record.at).first().is_some_and(|first| first == key))
    }

    /// Whether the value at `at` of the structured file `root` is a unit of ours, or lies in one.
    pub fn has_entry(&self, path: &str, root: &Value, at: &[String]) -> bool {
        (1..=at.len()).any(|depth| {
            let (here, list) = (pointer::join(&at[..depth]), pointer::child(&pointer::join(&at[..depth - 1]), APPEND));
            let mut elements = self.records(path, UnitKind::Element).filter(|record| record.at == list).peekable();
            let digest = elements.peek().and_then(|_| root.pointer(&here)).map(digest::of_value);
            self.records(path, UnitKind::Key).any(|record| record.at == here)
                || elements.any(|record| Some(&record.sha256) == digest.as_ref())
        })
    }

    /// Whether `content`, of the whole file or of its block, is what was last written at `path`.
    pub fn is_last(&self, path: &str, content: &[u8]) -> bool {
        let digests = [Some(digest::of_file(content)), digest::of_structure(path, content)];
        self.0.get(path).into_iter().flatten().any(|record| digests.iter().flatten().any(|own| *own == record.sha256))
    }

    /// Whether the sources still give what was last written for `output`.
    pub fn is_current(&self, output: &Output) -> bool {
        match &output.content {
            Content::Block(body) => self.is_last(&output.path, body.as_bytes()),
            _ => self.is_last(&output.path, &output.bytes()),
        }
    }
}

/// Turns what was imported into plain content, which withdrawing our units then leaves.
pub(super) fn leave(resolver: &Resolver, past: &mut BTreeMap<String, Vec<Record>>) -> Result<Pending, Diagnostic> {
    let mut pending = Pending::new();
    let mut texts = BTreeMap::<String, Vec<String>>::new();
    for (path, records) in past.iter_mut().filter(|(_, records)| records.iter().any(|record| record.before.imported)) {
        let Some((file, _)) = super::read(resolver.root(), path, limits::FILE_BYTES)? else { continue };
        let Some(record) = records.iter().find(|record| record.before.imported) else { continue };
        let mut rules: Vec<_> = record.before.rules.iter().filter_map(|rule| homecoming(resolver, rule)).collect();
        // Where a rule has been renamed or removed, there is no telling which text is the user's, so all stays.
        let is_home = record.unit == UnitKind::File && rules.iter().any(|(home, _)| home == path);
        rules.retain(|_| !is_home);
        let stays = rules.is_empty() || rules.len() < record.before.rules.len();
        match record.unit {
            UnitKind::Block if stays => {
                rules.retain(|(home, _)| home != path);
                rules.push((path.clone(), block_text(path, &file)?));
            }
            UnitKind::Block => {}
            UnitKind::File if stays => {
                records.clear();
                let plain = std::str::from_utf8(&file.bytes).ok().map(without_notice);
                pending
                    .extend(plain.map(|text| (path.clone(), Some(File { bytes: text.into_bytes().into(), ..file }))));
            }
            UnitKind::File => {}
            _ => records.iter_mut().for_each(|record| record.before.unit |= record.before.imported),
        }
        for (home, body) in rules.into_iter().filter(|(_, body)| !body.is_empty()) {
            let bodies = texts.entry(home).or_default();
            bodies.extend((!bodies.contains(&body)).then_some(body));
        }
    }
    for (path, texts) in texts {
        let old = super::read(resolver.root(), &path, limits::TEXT_BYTES)?.map(|(file, _)| file);
        let (encoding, content) = Encoding::split(old.as_ref().map_or(&[][..], |file| &file.bytes));
        let found = block::find(&path, &content)?;
        let (before, after) = content.split_at(found.map_or(content.len(), |found| found.outer.start));
        let gap = if after.is_empty() && !before.is_empty() { "\n\n" } else { "" };
        let text = format!("{gap}{}\n{}", texts.join("\n\n"), if after.is_empty() { "" } else { "\n" });
        let text = text.replace('\n', text::line_ending(&content));
        let bytes = encoding.join(&[before, text.as_bytes(), after].concat()).into();
        pending.insert(path, Some(File { bytes, executable: old.as_ref().is_some_and(|file| file.executable) }));
    }
    Ok(pending)
}

/// The file that an imported rule goes back to, and the rule's text as it reads today.
fn homecoming(resolver: &Resolver, [source, home]: &[String; 2]) -> Option<(String, String)> {
    let home =
        resolver.resolve(&paths::normalize(home).ok()?).ok().filter(|home| !paths::is_within(home, paths::HOME))?;
    let source = paths::normalize(source).ok().filter(|source| paths::is_within(source, paths::HOME))?;
    let (bytes, _) = resolver.read(&source, limits::TEXT_BYTES).ok()??;
    let markdown = front_matter::parse(source.clone(), text::read(&source, &bytes).ok()?).ok()?;
    let is_literal = markdown.fields.get("template").is_none_or(|template| template != true);
    is_literal.then(|| (home, sources::trim_body(&markdown.document.text[markdown.body_start..]).to_string()))
}

fn block_text(path: &str, file: &File) -> Result<String, Diagnostic> {
    let (_, content) = Encoding::split(&file.bytes);
    let inner = block::find(path, &content)?.map(|found| block::canonical(&content[found.inner])).unwrap_or_default();
    Ok(sources::trim_body(&without_notice(&String::from_utf8_lossy(&inner))).to_string())
}

/// `text` without the line that says it is generated.
pub fn without_notice(text: &str) -> String {
    let Some(at) = text.find(NOTICE) else { return text.to_string() };
    let (start, end) = (text::line_start(text, at), text::next_line(text, at));
    // Within a line of data, the notice is a value.
    if text[start..end].replace(NOTICE, "").contains(char::is_alphanumeric) {
        return text.to_string();
    }
    let stands_alone = start == 0 || text[..start].ends_with("\n\n");
    let rest = if stands_alone { text[end..].trim_start_matches(['\r', '\n']) } else { &text[end..] };
    text[..start].to_string() + rest
}
