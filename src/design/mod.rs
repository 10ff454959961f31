//! Reading a design: bytes, to a tree with places, to a checked model.

pub(crate) mod fields;
pub(crate) mod model;
mod overrides;
pub(crate) mod tree;

use crate::error::{Problem, Result, grouped};
use crate::input::text;
use crate::options::{Run, SAMPLES, Sampling};
use crate::sources::Sources;
use crate::{Error, Method, Options, Situation, Table, pool};
use fields::Fields;
use model::Model;

const COMMON_KEYS: [&str; 6] = ["format", "model", "title", "method", "samples", "seed"];

/// A game's rules, read and checked.
#[derive(Debug, Clone)]
pub struct Design {
    sources: Sources,
    title: Option<String>,
    method: Method,
    sampling: Sampling,
    model: Model,
    /// The warnings in their parts, for an editor that marks the places itself.
    pub(crate) problems: Vec<Problem>,
    warnings: Vec<String>,
}

impl Design {
    /// The size of the largest design file, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads a design from a file's contents: UTF-8, UTF-16 or Windows-1252.
    ///
    /// `name` stands for the file in messages. Each of `overrides` is a `PATH=VALUE`, such as
    /// `patterns.run.points=3`, that replaces or adds a key.
    pub fn parse(name: &str, contents: &[u8], overrides: &[&str]) -> Result<Self, Error> {
        let mut sources = Sources::default();
        Self::read(name, contents, overrides, &mut sources)
            .map_err(|problem| sources.error(&problem))
    }

    fn read(name: &str, bytes: &[u8], overrides: &[&str], sources: &mut Sources) -> Result<Self> {
        let text = text::decode(name, bytes)?;
        let mut root = tree::parse_document(sources.add(name, &text), &text)?;
        for setting in overrides {
            overrides::apply(&mut root, sources.add("--set", setting), setting)?;
        }
        let top = Fields::unchecked(&root, "the design")?;
        check_format(&top)?;
        let mut warnings = Vec::new();
        let model = Model::read(&top, &mut warnings)?;

        let methods =
            [("exact", Method::Exact), ("exhaustive", Method::Exact), ("sampled", Method::Sampled)];
        Ok(Self {
            title: top.read("title", |node| node.text().map(str::to_owned))?,
            method: top.keyword("method", &methods)?.unwrap_or(Method::Exact),
            sampling: Sampling {
                samples: top.read("samples", |node| node.within(SAMPLES))?.unwrap_or(100_000),
                seed: top.read("seed", |node| node.within(0..=u64::MAX))?.unwrap_or(1),
            },
            model,
            warnings: sources.warnings(&warnings),
            problems: warnings,
            sources: sources.clone(),
        })
    }

    /// Messages about rules that have no effect, such as a pattern that can never match.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The names of the tables that this design has.
    pub fn tables(&self) -> Vec<&str> {
        self.model.tables()
    }

    /// The name of the table to show when none is asked for.
    pub fn main_table(&self) -> &str {
        self.model.main_table()
    }

    /// Works out one table.
    pub fn table(&self, name: &str, options: &Options) -> Result<Table, Error> {
        self.present(self.settle(options).and_then(|run| self.model.table(name, run)))
    }

    /// Ranks the moves open to one hand, best first. Advice is always exact.
    pub fn advise(&self, situation: &Situation, options: &Options) -> Result<Table, Error> {
        self.present(
            self.settle(options)
                .and_then(|run| pool::advise(self.model.pool("advice")?, situation, run)),
        )
    }

    fn settle<'a>(&self, options: &'a Options) -> Result<Run<'a>> {
        let sampling = Sampling {
            samples: options.samples.unwrap_or(self.sampling.samples),
            seed: options.seed.unwrap_or(self.sampling.seed),
        };
        if !SAMPLES.contains(&sampling.samples) {
            let (fewest, most) = (SAMPLES.start(), grouped(SAMPLES.end()));
            return Err(Problem::new(format!("`--samples` must be from {fewest} to {most}")));
        }
        let sampled = options.method.unwrap_or(self.method) == Method::Sampled;
        Ok(Run {
            sampling: sampled.then_some(sampling),
            scoring: options.scoring.as_ref(),
            max_memory: options.max_memory,
            progress: &options.progress,
        })
    }

    fn present(&self, table: Result<Table>) -> Result<Table, Error> {
        let mut table = table.map_err(|problem| self.sources.error(&problem))?;
        table.title.clone_from(&self.title);
        Ok(table)
    }
}

/// This key says what the others mean, so it is checked first.
fn check_format(top: &Fields) -> Result<()> {
    let format = top.require("format", "1")?;
    if format.integer()? != 1 {
        return Err(format
            .problem("this version of dicewright reads only `format = 1`")
            .help("write `format = 1`, or upgrade if a later version wrote this design"));
    }
    Ok(())
}
