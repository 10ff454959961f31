//! The command line: a thin caller of the library, and the only part that reads files or prints.

mod advise;
mod input;
mod output;
mod run;
mod work;

use std::process::ExitCode;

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
    /// Rank the moves open to one hand, best first
    Advise(advise::Args),
}

/// A message that is ready to print.
struct Failure(String);

impl Failure {
    fn new(message: impl std::fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }
}

impl From<dicewright::Error> for Failure {
    fn from(error: dicewright::Error) -> Self {
        Self(error.to_string())
    }
}

fn whole<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.replace('_', "").parse().map_err(|_| "write a whole number of 0 or more, in plain digits")
}

pub fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Advise(args) => advise::run(&args),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(message)) => {
            output::tell(&message);
            ExitCode::from(2)
        }
    }
}
