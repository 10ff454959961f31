//! Helpers that the test programs share.

#![allow(dead_code, reason = "each test program uses its own few")]

use std::path::PathBuf;

use dicewright::{Design, Format, Method, Options, Style, Table};

pub fn path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
}

/// The files of a folder that end in `suffix`, sorted, and without it.
pub fn stems(folder: &str, suffix: &str) -> Vec<String> {
    let names = std::fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut stems: Vec<String> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(suffix)?.to_owned())).collect();
    stems.sort();
    stems
}

/// A design file with overrides.
pub fn open(relative: &str, overrides: &[&str]) -> Design {
    Design::parse(relative, read(relative).as_bytes(), overrides).unwrap_or_else(|e| panic!("{e}"))
}

/// A pool design from all but its first two lines.
pub fn try_design(body: &str) -> Result<Design, dicewright::Error> {
    Design::parse("game.toml", format!("format = 1\nmodel = \"pool\"\n{body}").as_bytes(), &[])
}

pub fn design(body: &str) -> Design {
    try_design(body).unwrap_or_else(|error| panic!("{error}\n{body}"))
}

pub fn exact(design: &Design, table: &str) -> Table {
    design.table(table, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn sampling(samples: u64, seed: u64) -> Options {
    let mut options = Options::default();
    options.method = Some(Method::Sampled);
    options.samples = Some(samples);
    options.seed = Some(seed);
    options
}

pub fn csv(table: &Table) -> String {
    table.render(Format::Csv, &Style::default())
}

fn position(table: &Table, column: &str) -> usize {
    let found = table.columns().iter().position(|name| name == column);
    found.unwrap_or_else(|| panic!("no column {column} in {:?}", table.columns()))
}

/// A column as CSV has it.
pub fn column(table: &Table, name: &str) -> Vec<String> {
    table.rows().map(|row| row[position(table, name)].to_string()).collect()
}

pub fn fractions(table: &Table, name: &str) -> Vec<String> {
    table.rows().map(|row| row[position(table, name)].to_fraction().unwrap()).collect()
}

pub fn numbers(table: &Table, name: &str) -> Vec<f64> {
    table.rows().map(|row| row[position(table, name)].to_f64().unwrap()).collect()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
