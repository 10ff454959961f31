//! Tables to standard output, and everything else to standard error.

use std::io::{ErrorKind, IsTerminal, Write, stdout};

use clap::ValueEnum;
use clap::builder::styling::AnsiColor;
use dicewright::{Format, Style, Table};

use super::Failure;

#[derive(clap::Args)]
#[group(id = "output")]
pub struct Args {
    /// [default: table on a terminal, else csv]
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,

    /// Write exact numbers as reduced fractions
    #[arg(long)]
    fractions: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    Table,
    Csv,
    Json,
    Md,
}

impl Args {
    pub fn print(&self, table: &Table) -> Result<(), Failure> {
        let mut out = stdout().lock();
        let format = match self.format {
            Some(FormatName::Table) => Format::Table,
            None if out.is_terminal() => Format::Table,
            Some(FormatName::Csv) | None => Format::Csv,
            Some(FormatName::Json) => Format::Json,
            Some(FormatName::Md) => Format::Markdown,
        };
        let mut style = Style::default();
        style.fractions = self.fractions;
        style.width = terminal_size::terminal_size_of(&out).map(|(width, _)| width.0.into());
        let written =
            out.write_all(table.render(format, &style).as_bytes()).and_then(|()| out.flush());
        table.notes().iter().for_each(|note| tell(&format!("note: {note}")));
        match written {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::new(format_args!("can't write the table: {cause}")))
            }
            _ => Ok(()),
        }
    }
}

/// Shows a message that begins with `error:`, `warning:` or `note:`.
pub fn tell(message: &str) {
    let (level, rest) = message.split_at(message.find(':').unwrap_or(0));
    let color = match level {
        "error" => AnsiColor::Red,
        "warning" => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    let style = color.on_default().bold();
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{level}{style:#}{rest}");
}
