//! How the kernel's owners name a module to each other.

/// Its place in the roster. It stands for a name, and so outlasts the module's instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(pub usize);
