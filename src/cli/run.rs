//! `dicewright run`

use crate::Options;
use crate::whatif::goals;

use super::{Failure, Outcome, input, method, output, work};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,

    /// The table to print, such as scores, distribution or goals [default: the design's main table]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,

    /// Run each of some values of a key: patterns.run.points=2,3,5 or pool.sizes=3..6. Several
    /// give every combination
    #[arg(long, value_name = "PATH=VALUES")]
    vary: Vec<String>,

    #[command(flatten)]
    method: method::Args,

    #[command(flatten)]
    output: output::Args,

    #[command(flatten)]
    work: work::Args,
}

pub fn run(args: &Args) -> Result<Outcome, Failure> {
    let design = args.input.parse(&args.input.bytes()?, &args.vary)?;
    let name = args.table.as_deref().unwrap_or(design.main_table());
    let mut table = args.work.perform(|options| {
        design.table(name, &Options { vary: args.vary.clone(), ..args.method.apply(options) })
    })?;
    input::tell_warnings(&mut table);
    args.method.remark(&table);
    args.output.print(&table)?;
    Ok(if goals::missed(&table).is_empty() { Outcome::Done } else { Outcome::Finding })
}
