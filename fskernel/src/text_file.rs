//! Reading a file that a user has written.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Its text, which must be UTF-8. `what` is what messages call it.
pub fn read_text(path: &Path, what: &str, most_kib: u64) -> Result<String, String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take((most_kib << 10) + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the {what} {name}: {error}"))?;
    if bytes.len() as u64 > most_kib << 10 {
        return Err(format!("{name} is larger than a {what} may be, {most_kib} KiB"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = error.as_bytes().iter().take(error.utf8_error().valid_up_to());
        let line = valid.filter(|&&byte| byte == b'\n').count() + 1;
        format!("{name}:{line}: this is not UTF-8. Save the {what} in that encoding.")
    })
}
