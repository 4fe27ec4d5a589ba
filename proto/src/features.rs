//! The parts of the protocol that a kernel or a module may be too old to know. Fields that are not
//! known are skipped, so one that would change a result needs a name here.

use crate::kernel::Declaration;

/// `Declaration.catches_up`.
pub const CATCHING_UP: &str = "catching-up";

/// Those of this release, for `Register` and `Registered`.
pub fn known() -> Vec<String> {
    vec![CATCHING_UP.into()]
}

/// Those without which a kernel would run this module wrongly.
pub fn needed_by(declaration: &Declaration) -> impl Iterator<Item = &'static str> {
    declaration.catches_up.then_some(CATCHING_UP).into_iter()
}
