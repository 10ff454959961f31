//! Finding and reading the design.

use std::path::PathBuf;

use crate::design::Draft;
use crate::whatif::vary::Combinations;
use crate::{Design, Table};

use super::{Failure, files, output};

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Args {
    /// The design: a TOML file
    pub design: PathBuf,

    /// Override or add a key for this run: patterns.run.points=3. Repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
}

impl Args {
    /// Reads the design, and shows its warnings.
    pub fn read(&self) -> Result<Design, Failure> {
        self.parse(&self.bytes()?, &[])
    }

    pub fn name(&self) -> String {
        self.design.display().to_string()
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Failure> {
        files::read(&self.design, Design::MAX_BYTES)
            .map_err(|cause| files::failed("read the design", &self.design, cause))
    }

    /// The design, with its warnings shown. With `vary` it is the first combination, and the
    /// warnings are left to the sweep, which knows what combinations they hold for.
    pub fn parse(&self, bytes: &[u8], vary: &[String]) -> Result<Design, Failure> {
        let overrides: Vec<&str> = self.set.iter().map(String::as_str).collect();
        let draft = Draft::parse(&self.name(), bytes)?.set(&overrides)?;
        if vary.is_empty() {
            let design = draft.check()?;
            design.warnings().iter().for_each(|warning| output::tell(warning));
            return Ok(design);
        }
        let mut design = Combinations::new(draft, vary)?.first()?;
        design.problems.clear();
        Ok(design)
    }
}

/// Shows the warnings that a sweep left among its table's notes, and takes them out.
pub fn tell_warnings(table: &mut Table) {
    let warnings = table.notes.extract_if(.., |note| note.starts_with("warning:"));
    warnings.for_each(|warning| output::tell(&warning));
}
