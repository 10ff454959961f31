//! Should runs score 3? Solves the Cribbage design both ways, and shows what that changes.
//!
//! Run it with `cargo run --release --example what_if`.

use dicewright::{Design, Diff, Error, Format, Options, Style};

fn main() -> Result<(), Error> {
    let design = Design::sample("cribbage")?;
    let richer = design.set(&["patterns.run.points=3"])?;

    let options = Options::default();
    let before = design.table("tiers", &options)?;
    let after = richer.table("tiers", &options)?;

    // A row is a slice of cells, in the order of `columns()`: ability, defense, low, high.
    for row in after.rows().filter(|row| row[1].to_f64() == Some(0.0)) {
        println!("{:20} {:>10} {:>10}", row[0], row[2], row[3]);
    }
    let changes = Diff::between(&before, &after, 0.0)?;
    println!("\n{}", changes.render(Format::Table, &Style::default()));
    Ok(())
}
