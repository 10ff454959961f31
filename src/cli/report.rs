//! `dicewright report`

use super::{Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<Outcome, Failure> {
    Err(Failure::new("`report` isn't built yet"))
}
