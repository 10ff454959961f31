//! Finding and reading the design.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::Design;

use super::{Failure, output};

#[derive(clap::Args)]
#[group(id = "input")]
pub struct Args {
    /// The design: a TOML file
    design: PathBuf,

    /// Override or add a key for this run: patterns.run.points=3. Repeatable
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

impl Args {
    /// Reads the design, and shows its warnings.
    pub fn read(&self) -> Result<Design, Failure> {
        let name = self.design.display().to_string();
        let mut bytes = Vec::new();
        // One byte over the limit is enough to be refused for it.
        let read = File::open(&self.design)
            .and_then(|file| file.take(Design::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|cause| {
            Failure::new(format_args!("can't read the design `{name}`: {cause}"))
        })?;
        let overrides: Vec<&str> = self.set.iter().map(String::as_str).collect();
        let design = Design::parse(&name, &bytes, &overrides)?;
        design.warnings().iter().for_each(|warning| output::tell(warning));
        Ok(design)
    }
}
