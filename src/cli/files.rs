//! Replacing files so that each is either as it was or wholly new.

use std::io::Write;
use std::path::Path;

use super::Failure;

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let failed = |cause| Failure::new(format_args!("can't write `{}`: {cause}", path.display()));
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut draft =
        tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new("."))).map_err(failed)?;
    write(draft.as_file_mut())?;
    draft.persist(path).map(drop).map_err(|error| failed(error.error))
}

/// As [`replace`], for contents that are at hand.
pub fn save(path: &Path, contents: &[u8]) -> Result<(), Failure> {
    replace(path, |file| {
        file.write_all(contents).map_err(|cause| {
            Failure::new(format_args!("can't write `{}`: {cause}", path.display()))
        })
    })
}
