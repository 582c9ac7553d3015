//! Decides a file that we own whole.

use super::file_planner::FilePlanner;
use super::fingerprint;
use super::manifest::{Before, Record, UnitKind};
use super::normal_form::{self, FencedCode};
use crate::formats::digest;
use crate::host::notice::{GENERATED, without_notice};
use crate::sys::file::File;

impl FilePlanner<'_> {
    /// Removes the file if we made it.
    pub(super) fn withdraw_file(&mut self) {
        let past = self.records_of(UnitKind::File);
        let is_ours = !past.is_empty() && past.iter().all(|record| !record.before.unit);
        if is_ours
            && let Some(file) = self.file.take()
            && !self.recognise(&past, &file)
        {
            self.displace_file(false);
        }
    }

    /// Whether `on_disk`, which is about to be replaced, is what we wrote. Asks for a backup if that is not certain.
    fn recognise(&mut self, past: &[&Record], on_disk: &File) -> bool {
        if fingerprint::exact_file(past, self.path, &on_disk.bytes).is_some() {
            return true;
        }
        let is_reformatted = fingerprint::is_written_file(past, self.path, &on_disk.bytes);
        self.needs_copy |= is_reformatted && fingerprint::may_hide_edit(self.path, &on_disk.bytes);
        is_reformatted
    }

    /// `structure_hash` is the hash by value of a structured file that a template rendered.
    pub(super) fn decide_whole(&mut self, wanted: &File, structure_hash: Option<String>) {
        let past = self.records_of(UnitKind::File);
        let is_structured = structure_hash.is_some();
        let sha256 = structure_hash.unwrap_or_else(|| digest::of_file(&wanted.bytes));
        let mut record = self.new_record(wanted, sha256, &past);

        let Some(on_disk) = self.file.take() else {
            record.before = Before { imported: record.before.imported, ..Before::default() };
            self.file = Some(wanted.clone());
            self.records.push(record);
            return;
        };
        let is_current = on_disk.bytes == wanted.bytes
            || has_hash(self.path, &on_disk, &record.sha256, is_structured)
            || is_reformatted(self.path, &on_disk, wanted, &record, &past);
        let bytes = if is_current {
            // Where the manifest was lost, the notice still shows whose file it is.
            record.before.unit |= past.is_empty() && !String::from_utf8_lossy(&on_disk.bytes).contains(GENERATED);
            keep_hash(&mut record, &past, wanted);
            on_disk.bytes.clone()
        } else {
            if self.recognise(&past, &on_disk) {
                self.needs_copy |= record.before.unit;
            } else if past.is_empty() && was_left_by_uninstall(&on_disk, wanted) {
                record.before.imported = true;
            } else {
                self.displace_file(true);
            }
            wanted.bytes.clone()
        };
        self.file = Some(File {
            bytes,
            // Some file systems call every file executable, so only a bit that we set is cleared.
            executable: wanted.executable || (on_disk.executable && !was_executable(&past)),
            withheld_mode: wanted.withheld_mode | on_disk.withheld_mode,
            is_link: false,
        });
        self.records.push(record);
    }

    /// The record of `wanted`, whose hash is `sha256`. It reuses the normal form in `past` if the content is the same.
    fn new_record(&self, wanted: &File, sha256: String, past: &[&Record]) -> Record {
        let normalized = match past.iter().find(|record| record.sha256 == sha256) {
            Some(record) if !record.normalized.is_empty() => record.normalized.clone(),
            _ => self.fingerprints.of_file(self.path, &wanted.bytes, &sha256),
        };
        // On Windows a source's bit is known only once git tracks it, and the manifest must not lose it meanwhile.
        let executable = wanted.executable || (cfg!(windows) && was_executable(past));
        let before = past.first().map(|record| record.before.clone()).unwrap_or_default();
        Record { executable, normalized, ..Record::new(self.path, UnitKind::File, sha256, before) }
    }

    fn displace_file(&mut self, is_wanted: bool) {
        let path = self.path;
        self.displace(&format!("`{path}`"), self.past(UnitKind::File), is_wanted, |conflict| conflict.in_file(path));
    }
}

fn was_executable(past: &[&Record]) -> bool {
    past.first().is_some_and(|record| record.executable)
}

/// Whether the sources give exactly what they gave when one of the `past` records was written.
fn has_same_sources(record: &Record, past: &[&Record]) -> bool {
    past.iter().any(|old| old.sha256 == record.sha256)
}

fn has_hash(path: &str, file: &File, sha256: &str, is_structured: bool) -> bool {
    if is_structured {
        digest::of_structure(path, &file.bytes).is_some_and(|hash| hash == sha256)
    } else {
        digest::of_file(&file.bytes) == sha256
    }
}

/// Whether `on_disk` is what a formatter made of `wanted`, whose record is `record`.
fn is_reformatted(path: &str, on_disk: &File, wanted: &File, record: &Record, past: &[&Record]) -> bool {
    // Any change to a source must reach the output, however small, unless a formatter has made it in both.
    if fingerprint::exact_file(past, path, &on_disk.bytes).is_some() {
        return false;
    }
    let code = if has_same_sources(record, past) { FencedCode::Loosely } else { FencedCode::Exactly };
    let Some(on_disk_form) = normal_form::of_file(path, &on_disk.bytes, code) else { return false };
    normal_form::of_file(path, &wanted.bytes, code) == Some(on_disk_form)
}

/// Where a formatter has changed the source and the output alike, the manifest need not change.
fn keep_hash(record: &mut Record, past: &[&Record], wanted: &File) {
    if !has_same_sources(record, past)
        && let Some(old) = past.iter().find(|old| !old.normalized.is_empty() && old.normalized == record.normalized)
        && !fingerprint::may_hide_edit(&record.path, &wanted.bytes)
    {
        record.sha256 = old.sha256.clone();
    }
}

/// `uninstall` leaves what was imported, without the notice.
fn was_left_by_uninstall(on_disk: &File, wanted: &File) -> bool {
    let plain = str::from_utf8(&wanted.bytes).map(without_notice);
    plain.is_ok_and(|plain| digest::of_file(plain.as_bytes()) == digest::of_file(&on_disk.bytes))
}
