//! Stage 5, plan: what must change on disk, and what stands in the way. It writes nothing.

mod draft;
mod history;
pub mod manifest;
mod merge;
pub mod takeover;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Error, Report, Severity};
use crate::load::folder::File;
use crate::paths::{self, Resolver};
use crate::render::Step;
use crate::render::output::{Content, Output};
use crate::{limits, parallel};
use draft::Draft;
pub use history::History;
use manifest::{Record, UnitKind};
use takeover::Takeover;

const GITIGNORE: &str = ".hostwright/.gitignore";

/// The changes that would bring a project's files in line with its sources.
#[derive(Debug)]
pub struct Plan {
    pub(crate) root: PathBuf,
    /// The folder of the sources, from the root.
    pub(crate) home: String,
    /// In the order in which they are made. The manifests come last.
    pub(crate) changes: Vec<Change>,
    pub(crate) conflicts: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The records of the files that change, and those that a killed run left.
    pub(crate) journal: Vec<Record>,
    /// Where a killed run may have left staged files. None if there was no such run.
    pub(crate) unswept: Option<Vec<String>>,
    /// The version that wrote the manifest, and whether it is newer than this one.
    pub(crate) last_tool: Option<(String, bool)>,
    pub(crate) steps: Vec<Step>,
    /// The outputs that the config keeps out of git, and that a fresh clone therefore lacks.
    pub(crate) ignored: BTreeSet<String>,
}

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// It does not exist yet.
    Create,
    /// Its content or its executable bit changes.
    Update,
    /// It is deleted.
    Remove,
}

/// A change to one file.
#[derive(Clone, Debug)]
pub struct Change {
    pub(crate) path: String,
    pub(crate) before: Option<(File, fs::Metadata)>,
    pub(crate) after: Option<File>,
    /// For a copy: the original, whose mode it takes.
    pub(crate) like: Option<fs::Metadata>,
    /// It cannot be made again from the sources, so it must be on the disk before it replaces anything.
    pub(crate) is_precious: bool,
    /// Something of the user's is displaced, so the old file is kept under `state/`.
    pub(crate) needs_copy: bool,
}

impl Change {
    /// The file, from the project's root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What happens to it.
    pub fn action(&self) -> Action {
        match (&self.before, &self.after) {
            (None, _) => Action::Create,
            (_, None) => Action::Remove,
            _ => Action::Update,
        }
    }

    /// Its content now, if it exists.
    pub fn before(&self) -> Option<&[u8]> {
        self.before.as_ref().map(|(file, _)| &file.bytes[..])
    }

    /// Its content afterwards, unless it is removed.
    pub fn after(&self) -> Option<&[u8]> {
        self.after.as_ref().map(|file| &file.bytes[..])
    }

    /// A change to a file in `.hostwright/` that no unit tracks.
    pub(crate) fn bookkeeping(
        resolver: &Resolver,
        path: &str,
        after: Option<Vec<u8>>,
        limit: u64,
    ) -> Result<Self, Diagnostic> {
        let path = resolver.resolve(path)?;
        let before = read(resolver.root(), &path, limit)?;
        let executable = before.as_ref().is_some_and(|(file, _)| file.executable);
        Ok(Self { before, ..Self::new_file(path, after.map(|bytes| File { bytes: bytes.into(), executable })) })
    }

    pub(crate) fn new_file(path: String, after: Option<File>) -> Self {
        Self { path, before: None, after, like: None, is_precious: true, needs_copy: false }
    }
}

impl Plan {
    /// What would change. None means that the project is in sync.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// What the changes would overwrite that hostwright did not write.
    pub fn conflicts(&self) -> &[Diagnostic] {
        &self.conflicts
    }

    /// What is worth knowing, such as an item that a host cannot take.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

pub fn read(root: &Path, path: &str, limit: u64) -> Result<Option<(File, fs::Metadata)>, Diagnostic> {
    Ok(paths::read(&root.join(path), path, limit)?.map(as_file))
}

fn as_file((bytes, metadata): (Vec<u8>, fs::Metadata)) -> (File, fs::Metadata) {
    (File { bytes: bytes.into(), executable: paths::is_executable(&metadata) }, metadata)
}

#[derive(Default)]
struct Decision {
    change: Option<Box<Change>>,
    records: Vec<Record>,
    conflicts: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// With no `outputs` at all, plans to leave the project. `report` holds the earlier stages' findings.
pub fn plan(resolver: &Resolver, outputs: Option<&[Output]>, report: Report) -> Result<Plan, Error> {
    plan_over(resolver, outputs, &Takeover::default(), report)
}

/// The same, taking over files of the user's.
pub fn plan_over(
    resolver: &Resolver,
    outputs: Option<&[Output]>,
    takeover: &Takeover,
    report: Report,
) -> Result<Plan, Error> {
    plan_from(History::read(resolver), resolver, outputs, takeover, report)
}

/// The same, with the `history` read already.
pub fn plan_from(
    history: Result<History, Diagnostic>,
    resolver: &Resolver,
    outputs: Option<&[Output]>,
    takeover: &Takeover,
    mut report: Report,
) -> Result<Plan, Error> {
    let root = resolver.root();
    let history = report.ok(history);
    let Some(mut history) = history.filter(|_| !report.has_errors()) else { return Err(report.into_error()) };
    let wanted: HashMap<&str, &Output> = outputs.into_iter().flatten().map(|output| (output.path(), output)).collect();
    let mut past = std::mem::take(&mut history.by_path);
    report.extend(history.findings.drain(..));
    follow_case_renames(root, &wanted, &mut past);
    let left = outputs.is_none().then(|| takeover::leave(resolver, &mut past)).transpose()?;
    let pending = left.as_ref().unwrap_or(&takeover.files);

    let others = past.keys().chain(pending.keys()).map(String::as_str).filter(|path| !wanted.contains_key(path));
    let mut all: Vec<&str> = outputs.into_iter().flatten().map(Output::path).chain(others).collect();
    all.sort();
    all.dedup();
    let past_of = |path: &str| past.get(path).map_or(&[][..], Vec::as_slice);
    let decisions = parallel::map(&all, |path| decide(resolver, path, &wanted, past_of(path), pending.get(*path)));

    let (mut changes, mut records, mut conflicts) = (Vec::new(), Vec::with_capacity(all.len()), Vec::new());
    let mut journal: Vec<Record> = history.journal.iter().flat_map(|journal| journal.units.clone()).collect();
    for (path, decision) in all.iter().zip(decisions) {
        let Some(mut decision) = report.ok(decision) else { continue };
        if takeover.skips_conflicts && !decision.conflicts.is_empty() {
            let warnings = decision.conflicts.into_iter().map(|found| found.with_severity(Severity::Warning)).collect();
            decision = Decision { records: past_of(path).to_vec(), warnings, ..Decision::default() };
        }
        decision.records.iter_mut().for_each(|record| takeover.mark(record));
        decision.change.iter_mut().for_each(|change| change.needs_copy |= takeover.files.contains_key(*path));
        if decision.change.is_some() {
            journal.extend(decision.records.iter().cloned());
        }
        changes.extend(decision.change.map(|change| *change));
        records.extend(decision.records);
        conflicts.extend(decision.conflicts);
        report.extend(decision.warnings);
    }
    if report.has_errors() {
        report.extend(conflicts);
        return Err(report.into_error());
    }
    records.sort_by(|a, b| a.order().cmp(&b.order()));
    let gitignore = changes
        .iter()
        .find(|change| change.path == ".gitignore")
        .map(|change| change.after().unwrap_or_default().to_vec());
    changes.extend(history.update(resolver, &records, gitignore, outputs.is_none())?);
    if outputs.is_some() && !changes.is_empty() && !resolver.exists(&resolver.rehome(GITIGNORE)) {
        changes.insert(
            0,
            Change::bookkeeping(
                resolver,
                &resolver.rehome(GITIGNORE),
                Some(b"/plan.md\n/state/\n".to_vec()),
                limits::TEXT_BYTES,
            )?,
        );
    }
    Ok(Plan {
        root: root.to_path_buf(),
        home: resolver.home().into(),
        ignored: BTreeSet::new(),
        changes,
        conflicts,
        warnings: report.finish()?,
        journal,
        last_tool: history.committed().map(|manifest| (manifest.tool.clone(), manifest.is_from_newer_tool())),
        unswept: history.journal.map(|journal| journal.folders),
        steps: Vec::new(),
    })
}

/// Where case is ignored, an output that was renamed only in case is still the old file. Removing
/// the old name would delete it.
fn follow_case_renames(root: &Path, wanted: &HashMap<&str, &Output>, past: &mut BTreeMap<String, Vec<Record>>) {
    let stale: BTreeMap<String, String> = past
        .keys()
        .filter(|path| !wanted.contains_key(path.as_str()))
        .map(|path| (path.to_lowercase(), path.clone()))
        .collect();
    let real = |path: &str| fs::canonicalize(root.join(path)).ok();
    for new in wanted.keys().filter(|_| !stale.is_empty()) {
        if let Some(old) = stale.get(&new.to_lowercase()).filter(|old| real(old).is_some() && real(old) == real(new)) {
            let records = past.remove(old).unwrap_or_default();
            past.entry(new.to_string()).or_default().extend(records);
        }
    }
}

fn decide(
    resolver: &Resolver,
    path: &str,
    all_wanted: &HashMap<&str, &Output>,
    history: &[Record],
    pending: Option<&Option<File>>,
) -> Result<Decision, Diagnostic> {
    let (root, home, wanted) = (resolver.root(), resolver.home(), all_wanted.get(path).copied());
    let is_shared = match wanted {
        Some(output) => matches!(output.content, Content::Block(_) | Content::Merge(..)),
        None => history.iter().any(|record| record.unit != UnitKind::File),
    };
    let before = match resolver.read_real(path, path, if is_shared { limits::TEXT_BYTES } else { limits::FILE_BYTES }) {
        // The user has put a folder where our file was, so there is nothing left to withdraw.
        Err(error) if wanted.is_none() && error.code() == "not-a-file" => None,
        other => other?.map(as_file),
    };
    let found = before.as_ref().map(|(file, _)| file);
    if let Some(target) =
        found.filter(|_| wanted.is_some() && is_shared).and_then(|file| paths::flattened_link(&file.bytes))
    {
        let target = paths::collapse(&root.join(paths::split(path).0).join(target));
        let is_output = paths::relative(root, &target).is_some_and(|target| all_wanted.contains_key(target.as_str()));
        if target != root.join(path) && (is_output || target.is_file()) {
            let error = Diagnostic::error(
                "flattened-link",
                format!("`{path}` is a symbolic link that was checked out as a text file"),
            );
            return Err(error.in_file(path).with_help(paths::FLATTENED_LINK_HELP));
        }
    }

    let mut draft = Draft::new(path, pending.cloned().unwrap_or_else(|| found.cloned()), history);
    let only_source = wanted.and_then(|output| output.sources.first().filter(|_| output.sources.len() == 1));
    draft.source =
        only_source.filter(|source| paths::is_within(source, home)).map_or_else(|| format!("{home}/"), Clone::clone);
    draft.decide(wanted.map(|output| &output.content))?;
    let Draft { file: after, records, conflicts, mut warnings, needs_copy, .. } = draft;
    if let (Some((limit, host)), Some(file)) = (wanted.and_then(|output| output.limit.as_ref()), &after)
        && file.bytes.len() > *limit
    {
        let warning = Diagnostic::warning(
            "too-long",
            format!("`{path}` has {} bytes, and {host} reads only the first {limit}", file.bytes.len()),
        );
        warnings.push(
            warning
                .in_file(path)
                .with_help("move detail from always-on rules into skills, or scope rules with `paths`"),
        );
    }
    let is_same = match (found, &after) {
        (Some(old), Some(new)) => old.bytes == new.bytes && (old.executable == new.executable || cfg!(not(unix))),
        (old, new) => old.is_none() && new.is_none(),
    };
    let is_precious = (is_shared || pending.is_some()) && before.is_some();
    let change = (!is_same)
        .then(|| Change { path: path.to_string(), before, after, like: None, is_precious, needs_copy }.into());
    Ok(Decision { change, records, conflicts, warnings })
}
