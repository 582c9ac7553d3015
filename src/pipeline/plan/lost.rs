//! Finds what we wrote but have lost track of, since hosts go on loading it: files that were moved, and files
//! whose records are gone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;

use super::fingerprint;
use super::history::RecordsByPath;
use super::manifest::{Record, UnitKind};
use crate::formats::edit::block;
use crate::host::notice;
use crate::pipeline::detect;
use crate::pipeline::render::output::{Content, Output};
use crate::sys::encoding::{self, Encoding};
use crate::sys::resolver::Resolver;
use crate::sys::scope::SOURCE_DIR;
use crate::sys::{glob, limits, parallel, paths};

/// The outputs, by path.
pub type Wanted<'a> = HashMap<&'a str, &'a Output>;

/// Where case is ignored, an output that was renamed only in case is still the old file. Removing
/// the old name would delete it.
pub fn follow_case_renames(resolver: &Resolver, wanted: &Wanted, past: &mut RecordsByPath) {
    let stale: BTreeMap<String, String> = past
        .keys()
        .filter(|path| !wanted.contains_key(path.as_str()))
        .map(|path| (path.to_lowercase(), path.clone()))
        .collect();
    if stale.is_empty() {
        return;
    }
    let canonical = |path: &str| dunce::canonicalize(resolver.root().join(path)).ok();
    for new_path in wanted.keys() {
        if let Some(old_path) = stale.get(&new_path.to_lowercase())
            && let Some(old_file) = canonical(old_path)
            && canonical(new_path) == Some(old_file)
        {
            let records = past.remove(old_path).unwrap_or_default();
            past.entry(new_path.to_string()).or_default().extend(records);
        }
    }
}

/// A block moves with its file, as in `git mv web site`. Its records follow it.
pub fn follow_moved_blocks(resolver: &Resolver, wanted: &Wanted, past: &mut RecordsByPath) {
    let missing = past.iter().filter(|(path, records)| has_block(records) && !resolver.exists(path));
    let mut old_paths: Vec<String> = missing.map(|(path, _)| path.clone()).collect();
    if old_paths.is_empty() {
        return;
    }
    let mut candidates = possible_new_paths(resolver, wanted, &old_paths);
    candidates.retain(|path| !past.get(path).is_some_and(|records| has_block(records)));

    for new_path in candidates {
        let Some(inner) = block_on_disk(resolver, &new_path).filter(|inner| !inner.is_empty()) else { continue };
        let was_written_at = |old_path: &String| {
            let records: Vec<&Record> = past[old_path].iter().filter(|record| record.unit == UnitKind::Block).collect();
            fingerprint::is_written_block(&records, &new_path, &inner)
        };
        let Some(position) = old_paths.iter().position(was_written_at) else { continue };
        let old_path = old_paths.remove(position);
        move_records(past, &old_path, &new_path);
    }
}

fn has_block(records: &[Record]) -> bool {
    records.iter().any(|record| record.unit == UnitKind::Block)
}

/// Where the files at `old_paths` may have moved: to any wanted block or, for those that were not at the root, to
/// the same name in another folder of this project.
fn possible_new_paths(resolver: &Resolver, wanted: &Wanted, old_paths: &[String]) -> BTreeSet<String> {
    let wanted_blocks = wanted.values().filter(|output| matches!(output.content, Content::Block(_)));
    let mut candidates: BTreeSet<String> = wanted_blocks.map(|output| output.path.clone()).collect();
    let names: BTreeSet<&str> = old_paths.iter().filter_map(|path| Some(path.rsplit_once('/')?.1)).collect();
    if names.is_empty() {
        return candidates;
    }
    for folder in detect::folders(resolver).unwrap_or_default() {
        if !folder.is_empty() && !is_in_nested_project(resolver, &folder) {
            candidates.extend(names.iter().filter_map(|name| resolver.resolve(&paths::join(&folder, name)).ok()));
        }
    }
    candidates
}

/// Whether `folder`, or one between it and the root, has a source directory of its own.
fn is_in_nested_project(resolver: &Resolver, folder: &str) -> bool {
    paths::folders_above(folder).chain([folder]).any(|above| resolver.root().join(above).join(SOURCE_DIR).exists())
}

fn move_records(past: &mut RecordsByPath, old_path: &str, new_path: &str) {
    for mut record in past.remove(old_path).unwrap_or_default() {
        // An uninstall must put imported text back in the file at its new path.
        for [_, original] in &mut record.before.rules {
            if *original == old_path {
                *original = new_path.to_string();
            }
        }
        past.entry(new_path.to_string()).or_default().push(Record { is_committed: false, ..record });
    }
}

/// The text of the block in the file at `path`, as it is compared.
fn block_on_disk(resolver: &Resolver, path: &str) -> Option<Vec<u8>> {
    let (bytes, _) = resolver.read(path, limits::TEXT_BYTES).ok()??;
    let (_, content) = Encoding::split(&bytes);
    let inner = block::find(path, &content).ok()??.inner;
    Some(block::canonical(&content[inner]))
}

/// Gives a record to each file or block that matches one of the `patterns` and has our notice, but is neither wanted
/// nor recorded. Taking one side of the manifest in a merge leaves such files.
pub fn add_strays(resolver: &Resolver, patterns: &BTreeSet<String>, wanted: &Wanted, past: &mut RecordsByPath) {
    let notice = notice::for_scope(resolver.scope());
    let is_known = |path: &str| wanted.contains_key(path) || past.contains_key(path);
    let patterns: Vec<&String> = patterns.iter().collect();
    let strays_by_pattern = parallel::map(&patterns, |pattern| {
        let mut strays: Vec<Record> = Vec::new();
        for path in expand(resolver, pattern) {
            if !is_known(&path)
                && let Ok(real) = resolver.resolve(&path)
                && !is_known(&real)
            {
                strays.extend(stray_record(resolver, &real, &notice));
            }
        }
        strays
    });
    for record in strays_by_pattern.into_iter().flatten() {
        past.insert(record.path.clone(), vec![record]);
    }
}

/// A record for the file at `path`, or for its block, if that has the `notice` and the file is not a source.
fn stray_record(resolver: &Resolver, path: &str, notice: &str) -> Option<Record> {
    let is_source = resolver.scope().is_source(path)
        || resolver.source_links().leading_to(path, resolver.scope().source_dir()).is_some();
    let (bytes, _) = resolver.read(path, limits::TEXT_BYTES).ok()??;
    if is_source {
        return None;
    }
    let content = encoding::lossy(&bytes);
    let (unit, text) = match block::find(path, content.as_bytes()).ok()? {
        Some(block) => (UnitKind::Block, &content[block.inner]),
        None => (UnitKind::File, &content[..]),
    };
    // A line that also has other words only mentions the notice.
    let is_notice = |line: &str| line.contains(notice) && !line.replace(notice, "").contains(char::is_alphanumeric);
    text.lines().any(is_notice).then(|| Record::stray(path, unit))
}

/// The paths that `pattern` may stand for. Only the folders in which it has a `*` are listed.
fn expand(resolver: &Resolver, pattern: &str) -> Vec<String> {
    let mut expanded = vec![String::new()];
    for segment in pattern.split('/') {
        expanded = expanded.iter().flat_map(|folder| expand_segment(resolver, folder, segment)).collect();
    }
    expanded
}

/// The paths in `folder` that `segment` may stand for. With a `*` it matches no hidden name.
fn expand_segment(resolver: &Resolver, folder: &str, segment: &str) -> Vec<String> {
    if !segment.contains('*') {
        return vec![paths::join(folder, segment)];
    }
    let entries = fs::read_dir(resolver.root().join(folder)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let matching = names.filter(|name| !name.starts_with('.') && glob::wildcard(segment, name));
    matching.map(|name| paths::join(folder, &name)).collect()
}
