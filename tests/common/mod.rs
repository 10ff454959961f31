//! Helpers that the test programs share.

#![allow(dead_code, reason = "each test program uses its own few")]

use std::path::{Path, PathBuf};

use dicewright::{Design, Format, Method, Options, Style, Table};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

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

/// The command, to be run in `folder`.
#[cfg(feature = "cli")]
pub fn command_in(folder: &Path, args: &[&str]) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dicewright"));
    command.current_dir(folder).args(args);
    command
}

/// The command's exit code, standard output and standard error.
#[cfg(feature = "cli")]
pub fn run_in(folder: &Path, args: &[&str]) -> (i32, String, String) {
    let output = command_in(folder, args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// `TWIN_SCALE=20` has the property tests try twenty times as many cases.
pub fn scale() -> u64 {
    std::env::var("TWIN_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Seeded choices for property tests.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}
