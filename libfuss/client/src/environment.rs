//! What a launcher tells a module's process, and what that knows of its machine.

/// Where its kernel is...
pub const KERNEL_VARIABLE: &str = "FUSS_KERNEL";
/// ...and under which name to register.
pub const MODULE_VARIABLE: &str = "FUSS_MODULE";
pub const LAUNCHED_VARIABLE: &str = "FUSS_LAUNCHED";
/// Set for the module that `--debug` names.
pub const DEBUG_VARIABLE: &str = "FUSS_DEBUG";

/// Whether a launcher has started this process, and will print why the run failed.
pub fn is_launched() -> bool {
    std::env::var_os(LAUNCHED_VARIABLE).is_some()
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}
