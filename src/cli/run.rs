//! `dicewright run`

use super::{Failure, Outcome, input, method, output, work};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,

    /// scores, distribution, patterns, values, tiers, combos, loadouts or matchups [default: the
    /// design's main table]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,

    #[command(flatten)]
    method: method::Args,

    #[command(flatten)]
    output: output::Args,

    #[command(flatten)]
    work: work::Args,
}

pub fn run(args: &Args) -> Result<Outcome, Failure> {
    let design = args.input.read()?;
    let name = args.table.as_deref().unwrap_or(design.main_table());
    let table = args.work.perform(|options| design.table(name, &args.method.apply(options)))?;
    args.method.remark(&table);
    args.output.print(&table)?;
    Ok(Outcome::Done)
}
