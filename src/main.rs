//! The `dicewright` command.

fn main() -> std::process::ExitCode {
    dicewright::command_line(std::env::args_os()).into()
}
