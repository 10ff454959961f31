//! The command line: a thin caller of the library, and the only part that reads files or prints.

mod advise;
mod attack;
mod audit;
mod completions;
mod diff;
mod dist;
pub(crate) mod files;
mod input;
mod method;
mod new;
mod output;
mod report;
mod run;
mod schema;
mod serve;
mod tune;
pub(crate) mod work;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

/// Exact best-play value tables for tabletop dice games.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  dicewright run designs/cribbage.toml --set patterns.run.points=3"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print one table of a design
    Run(run::Args),
    /// Write every table of every design, with charts
    Report(report::Args),
    /// Compare two CSV files or two report folders
    Diff(diff::Args),
    /// Rank the moves open to one hand, best first
    Advise(advise::Args),
    /// Search for the values that meet a design's goals
    Tune(tune::Args),
    /// Print the distribution of dice expressions
    Dist(dist::Args),
    /// Work out a round of d20 attacks
    Attack(attack::Args),
    /// Test recorded numbers against the dice that should have made them
    Audit(audit::Args),
    /// Open the workbench, for a browser
    Serve(serve::Args),
    /// Start a design from a shipped one
    New(new::Args),
    /// Print the JSON Schema of a design, for editors
    Schema(schema::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

/// How a command that did its work ended.
#[derive(Clone, Copy)]
enum Outcome {
    Done = 0,
    /// A difference, a stale report, a missed goal or a flagged value.
    Finding = 1,
}

/// A message that is ready to print.
pub(crate) struct Failure(pub String);

impl Failure {
    pub fn new(message: impl std::fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

fn whole<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.replace('_', "").parse().map_err(|_| "write a whole number of 0 or more, in plain digits")
}

/// Runs the `dicewright` command, and returns its exit code. The first of `args` is the
/// program's name.
///
/// Unlike the rest of the library, this reads and writes files and prints.
pub fn command_line(args: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Cli::try_parse_from(args) {
        Ok(cli) => cli.command,
        Err(error) => {
            // If the stream is closed there is nobody left to tell.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let done = match command {
        Command::Run(args) => run::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Advise(args) => advise::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Dist(args) => dist::run(&args),
        Command::Attack(args) => attack::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::New(args) => new::run(&args),
        Command::Schema(args) => schema::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    done.map_or_else(
        |Failure(message)| {
            output::tell(&message);
            2
        },
        |outcome| outcome as u8,
    )
}
