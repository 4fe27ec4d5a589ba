//! A domain's own picture in the browser viewer.

use fskernel::{ModuleSpec, Scenario};

/// The files that draw a domain, for [`Program::picture`](crate::Program::picture).
///
/// `main.js` is a JavaScript module, whose interface is in `docs/viewer.md`. It can import the
/// other files, and a `style.css` is applied to the page.
///
/// ```
/// # const SCRIPT: &str = "";
/// let picture = libfuss::Picture::new(&[("main.js", SCRIPT)]).for_kind("room");
/// let program = libfuss::Program::new().picture(picture);
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) files: fuss_viewer::Files,
    kinds: Vec<String>,
    companions: Vec<String>,
}

impl Picture {
    /// Each file is a name and its text, as `include_str!` gives it.
    pub fn new(files: &'static [(&'static str, &'static str)]) -> Self {
        Self { files, kinds: Vec::new(), companions: Vec::new() }
    }

    /// Shows it for any run that has a module of this kind.
    pub fn for_kind(mut self, kind: &str) -> Self {
        self.kinds.push(kind.into());
        self
    }

    /// Adds a module of this kind while such a run is watched, to work out what the picture shows.
    /// It runs in the kernel's process, and recordings leave it out. So it must have no timer, and
    /// write only channels and transient blocks that no other module needs.
    pub fn with_module(mut self, kind: &str) -> Self {
        self.companions.push(kind.into());
        self
    }

    pub(crate) fn fits(&self, scenario: &Scenario) -> bool {
        self.kinds.iter().any(|kind| has_own(scenario, kind))
    }

    pub(crate) fn add_modules(&self, scenario: &mut Scenario) {
        for kind in &self.companions {
            if !has_own(scenario, kind) {
                scenario.modules.entry(kind.clone()).or_insert(ModuleSpec::companion(kind));
            }
        }
    }
}

fn has_own(scenario: &Scenario, kind: &str) -> bool {
    scenario.modules.values().any(|spec| spec.kind == kind && spec.command.is_none())
}
