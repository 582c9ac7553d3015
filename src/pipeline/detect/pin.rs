//! Finds out whether the repository has hostwright as a dependency.

use serde::Deserialize;

use super::manifests::Manifests;
use super::probe::Probe;
use super::tree::{ROOT, Tree};
use crate::formats::strings::FileGlob;
use crate::host::hook_call::NAME;
use crate::host::pin::Pin;
use crate::model::condition::Condition;
use crate::registry::descriptor::PackSet;
use crate::registry::{Registry, builtin};
use crate::sys::diagnostic::Diagnostic;
use crate::sys::git::Checkout;
use crate::sys::paths;
use crate::sys::report::Report;
use crate::sys::resolver::Resolver;

/// An entry of `rules/pins.yaml`.
#[derive(Deserialize)]
struct PinRule {
    manifests: FileGlob,
    when: Condition,
}

/// It goes by the manifests at the project's root and at the top of the checkout, and not by what is installed, so that
/// every clone gets the same hooks.
pub fn find(resolver: &Resolver, tree: &Tree, registry: &Registry) -> Result<Option<Pin>, Diagnostic> {
    let rules: Vec<PinRule> = builtin::data("rules/pins.yaml")?;
    let top = Checkout::around(resolver.root()).map_or(resolver.root().into(), |checkout| checkout.top);
    let folder = paths::relative(&top, resolver.root()).unwrap_or_default();
    let is_pinned_at_top = || {
        let resolver = Resolver::new(&top);
        has_dependency(&resolver, &Tree::root_only(&resolver), registry, &rules)
    };
    let is_pinned = has_dependency(resolver, tree, registry, &rules) || (!folder.is_empty() && is_pinned_at_top());
    Ok(is_pinned.then_some(Pin { folder }))
}

fn has_dependency(resolver: &Resolver, tree: &Tree, registry: &Registry, rules: &[PinRule]) -> bool {
    rules.iter().any(|rule| {
        let manifests = Manifests::new(resolver);
        // Most repositories do not name hostwright, and need not pay for parsing their manifests.
        if !tree.find(ROOT, &rule.manifests, usize::MAX).iter().any(|path| manifests.text(path).contains(NAME)) {
            return false;
        }
        let mut pack_set = PackSet::default();
        for (_, ecosystem) in rule.when.ecosystems("") {
            pack_set.add_ecosystem(registry, ecosystem, &mut Report::default());
        }
        Probe::new(tree, &pack_set, manifests).holds(&rule.when, ROOT.into())
    })
}
