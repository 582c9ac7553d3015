//! What we last wrote, from the committed manifest, the local one and the journal of a killed run.

use std::collections::{BTreeMap, HashMap};

use super::Change;
use super::manifest::{self, Manifest, Record};
use crate::diagnostic::Diagnostic;
use crate::gitignore::Rules;
use crate::paths::{self, Resolver};
use crate::{limits, parallel};

/// A `.gitignore` in a deeper folder may be a skill's own, and so may appear only after the plan is applied.
const IGNORE_FILE_DEPTH: usize = 2;

pub struct History {
    committed: Option<Manifest>,
    local: Option<Manifest>,
    pub journal: Option<Manifest>,
    /// The records of all three, by where each file now really is.
    pub by_path: BTreeMap<String, Vec<Record>>,
    /// Why other records are passed over.
    pub findings: Vec<Diagnostic>,
}

impl History {
    pub fn read(resolver: &Resolver) -> Result<Self, Diagnostic> {
        let committed = Manifest::read(resolver, manifest::COMMITTED)?;
        let local = Manifest::read(resolver, manifest::LOCAL)?;
        let journal = Manifest::read(resolver, manifest::JOURNAL)?;
        let (mut by_path, mut findings) = (BTreeMap::<String, Vec<Record>>::new(), Vec::new());
        // The journal is the latest word on a unit, and the first record decides what was there before.
        for record in [&journal, &local, &committed].into_iter().flatten().flat_map(|manifest| &manifest.units) {
            // This runs beside the stages before plan, which need the same paths resolved, but later.
            parallel::give_way();
            match place(resolver, &record.path) {
                Ok(real) => by_path.entry(real).or_insert_with(|| Vec::with_capacity(1)).push(record.clone()),
                Err(finding) => findings.push(finding),
            }
        }
        Ok(Self { committed, local, journal, by_path, findings })
    }

    pub fn committed(&self) -> Option<&Manifest> {
        self.committed.as_ref()
    }

    /// The changes that make the manifests say `records`, which are sorted. With `leaving`, empty ones go.
    /// `gitignore` is the root's, if the plan changes it.
    pub fn update(
        &self,
        resolver: &Resolver,
        records: &[Record],
        gitignore: Option<Vec<u8>>,
        leaving: bool,
    ) -> Result<Vec<Change>, Diagnostic> {
        let mut ignored = Ignored { resolver, folders: HashMap::new() };
        let planned = gitignore.map(|bytes| {
            Rules::default().with("", String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines())
        });
        ignored.folders.extend(planned.map(|rules| (String::new(), Some(rules))));
        let (local, committed): (Vec<&Record>, Vec<&Record>) =
            records.iter().partition(|record| ignored.has(&record.path));
        let mut changes = Vec::new();
        for (file, old, new, stays_empty) in
            [(manifest::LOCAL, &self.local, local, false), (manifest::COMMITTED, &self.committed, committed, !leaving)]
        {
            let is_wanted = stays_empty || !new.is_empty();
            let is_current = match old {
                Some(old) => is_wanted && !old.is_damaged && old.units.iter().eq(new.iter().copied()),
                None => !is_wanted,
            };
            if !is_current {
                let after = is_wanted.then(|| manifest::write(new, &[]));
                changes.push(Change::bookkeeping(resolver, &resolver.rehome(file), after, limits::FILE_BYTES)?);
            }
        }
        Ok(changes)
    }
}

/// Where the file that a record names really is, if it may be touched.
fn place(resolver: &Resolver, path: &str) -> Result<String, Diagnostic> {
    let reason = match resolver.resolve(path) {
        Ok(real) if paths::is_within(&real, resolver.home()) && real != paths::METHOD => {
            format!("`{path}` is among the sources")
        }
        Err(refusal) if refusal.code() != "io" => refusal.message().into(),
        other => return other,
    };
    let warning = Diagnostic::warning("unsafe-path", format!("`{path}` is left as it is, since {reason}"));
    Err(warning.in_file(path).with_help("remove what hostwright wrote there by hand"))
}

/// Which paths the project's own `.gitignore` files keep out of git.
struct Ignored<'a> {
    resolver: &'a Resolver<'a>,
    /// None for a folder that is ignored itself.
    folders: HashMap<String, Option<Rules>>,
}

impl Ignored<'_> {
    fn has(&mut self, path: &str) -> bool {
        let near = paths::folders_above(path).take(IGNORE_FILE_DEPTH).last().unwrap_or_default();
        self.rules(near).is_none_or(|rules| !rules.is_empty())
            && self.rules(paths::split(path).0).is_none_or(|rules| rules.ignores(path, false))
    }

    fn rules(&mut self, folder: &str) -> Option<Rules> {
        if let Some(known) = self.folders.get(folder) {
            return known.clone();
        }
        let above = match folder {
            "" => Some(Rules::default()),
            _ => self.rules(paths::split(folder).0).filter(|above| !above.ignores(folder, true)),
        };
        let is_read = folder.matches('/').count() < IGNORE_FILE_DEPTH;
        let file = self.resolver.root().join(folder).join(".gitignore");
        let rules = above.map(|above| if is_read { above.with_file(folder, &file) } else { above });
        self.folders.insert(folder.to_string(), rules.clone());
        rules
    }
}
