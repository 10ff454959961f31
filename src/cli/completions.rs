//! `dicewright completions`

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<Outcome, Failure> {
    Err(Failure::new("`completions` isn't built yet"))
}
