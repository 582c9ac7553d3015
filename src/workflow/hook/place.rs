//! The folders and projects that an event is about.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::exchange::Exchange;
use crate::pipeline::load::config;
use crate::pipeline::project::Project;
use crate::registry::Registry;
use crate::sys::diagnostic::Error;
use crate::sys::git::Checkout;
use crate::sys::scope::SOURCE_DIR;

pub struct Place<'a> {
    /// The project that the host was started in.
    pub project: Cow<'a, Project>,
    /// With `--global`: the user's own set-up.
    global: Option<&'a Project>,
    /// The folder that the host was started in.
    started_in: PathBuf,
    /// The folder that the agent works in.
    pub cwd: PathBuf,
}

impl<'a> Place<'a> {
    /// `owner` is the user's own set-up, or else the project around `working_directory`.
    pub fn find(owner: &'a Project, working_directory: &Path, exchange: &Exchange) -> Result<Self, Error> {
        let working_directory = std::path::absolute(working_directory).unwrap_or(working_directory.into());
        let named = exchange.project().map(PathBuf::from).filter(|folder| folder.is_absolute() && folder.is_dir());
        let started_in = named.unwrap_or(working_directory.clone());
        let global = owner.scope().is_user().then_some(owner);
        let is_owners = global.is_none() && (started_in == working_directory || started_in == owner.root());
        let project = if is_owners {
            Cow::Borrowed(owner)
        } else {
            Cow::Owned(Project::find(&started_in, &Registry::from_environment())?)
        };
        let cwd = exchange.cwd().map_or(started_in.clone(), |cwd| working_directory.join(cwd));
        Ok(Self { project, global, started_in, cwd })
    }

    /// Moves out of a submodule or another checkout that has no config, to the project around it. A project's entry was
    /// loaded from there.
    pub fn climb_to_config(&mut self) {
        if self.global.is_some() || has_config(&self.project) {
            return;
        }
        let mut above = self.project.root().ancestors().skip(1).filter(|folder| folder.join(SOURCE_DIR).is_dir());
        if let Some(outer) = above.next().and_then(|root| Project::find(root, &Registry::from_environment()).ok()) {
            self.project = Cow::Owned(outer);
        }
    }

    /// Whose hook it is.
    pub fn owner(&self) -> &Project {
        self.global.unwrap_or(&self.project)
    }

    /// The project that the agent works in, if that is another one.
    pub fn agents_project(&self) -> Option<Project> {
        if self.cwd == self.project.root() {
            return None;
        }
        let project = Project::find(&self.cwd, &Registry::from_environment()).ok()?;
        (project.root() != self.project.root()).then_some(project)
    }

    /// Where a user's command starts: the project's root, in the worktree where the agent works. It is never in another
    /// repository that the agent has entered, whose scripts nobody has approved.
    pub fn command_folder(&self) -> PathBuf {
        if self.global.is_some() {
            return self.started_in.clone();
        }
        self.root_in_agents_worktree().unwrap_or_else(|| self.project.root().into())
    }

    fn root_in_agents_worktree(&self) -> Option<PathBuf> {
        let root = self.project.root();
        if self.cwd == root {
            return None;
        }
        let ours = Checkout::around(root)?;
        let cwd = dunce::canonicalize(&self.cwd).ok()?;
        let worktree = cwd.ancestors().filter_map(Checkout::at).find(|checkout| checkout.is_same_repository(&ours))?;
        let same_folder = worktree.top.join(root.strip_prefix(&ours.top).ok()?);
        dunce::canonicalize(same_folder).ok()
    }
}

pub fn has_config(project: &Project) -> bool {
    matches!(config::find(&project.resolver()), Ok(Some(_)))
}
