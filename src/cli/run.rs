//! `dicewright run`

use clap::ValueEnum;
use dicewright::Method;

use super::{Failure, input, output, work};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: input::Args,

    /// scores, distribution, patterns, values, tiers, combos, loadouts or matchups [default: the
    /// design's main table]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,

    /// Weigh every hand, or roll many [default: the design's, else exact]
    #[arg(long, ignore_case = true)]
    method: Option<MethodName>,

    /// How many attacks or duels a sampled row plays [default: the design's, else 100000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = super::whole::<u64>)]
    samples: Option<u64>,

    /// The seed of a sampled run [default: the design's, else 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = super::whole::<u64>)]
    seed: Option<u64>,

    #[command(flatten)]
    output: output::Args,

    #[command(flatten)]
    work: work::Args,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    #[value(alias = "exhaustive")]
    Exact,
    Sampled,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let design = args.input.read()?;
    let name = args.table.as_deref().unwrap_or(design.main_table());
    let table = args.work.perform(|mut options| {
        options.method = args.method.map(|method| match method {
            MethodName::Exact => Method::Exact,
            MethodName::Sampled => Method::Sampled,
        });
        options.samples = args.samples;
        options.seed = args.seed;
        design.table(name, &options)
    })?;
    if table.accuracy() == dicewright::Accuracy::Exact && args.samples.or(args.seed).is_some() {
        output::tell(
            "note: this run is exact: `--samples` and `--seed` count only with `--method sampled`",
        );
    }
    args.output.print(&table)
}
