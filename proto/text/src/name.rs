//! What a name may be made of. Names end up in messages, tables and command lines.

pub const IN_NAMES: &str = "-_./";
/// A block may stand for a variable such as `der(x[1,2])`.
pub const IN_BLOCK_NAMES: &str = "-_./()[],";

/// With `_` for each character that is no letter, no digit and none of `signs`.
pub fn as_name(text: &str, signs: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric() && !signs.contains(c), "_")
}
