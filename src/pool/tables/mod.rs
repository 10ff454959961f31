//! The tables of a pool design.

mod abilities;
mod matchups;
mod scores;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::evaluate::{Outcome, Question, evaluate};
use super::model::{Attack, Game};
use super::score::Purpose;
use super::solver::Want;
use crate::error::{Problem, Result, counted, grouped};
use crate::exact::{Distribution, rounding::settle};
use crate::options::Run;
use crate::table::Layout;
use crate::{Accuracy, Cell, Table};

/// The most attacks that one table may be made of.
const MAX_ROWS: usize = 200_000;

struct Kind {
    name: &'static str,
    /// What a design lacks to have it, if anything.
    lacks: fn(&Game) -> Option<&'static str>,
    build: fn(&Game, Run) -> Result<Table>,
}

fn lacks_values(game: &Game) -> Option<&'static str> {
    game.priced().is_empty().then_some("an ability that isn't `base`")
}

const KINDS: [Kind; 8] = [
    Kind { name: "scores", lacks: |_| None, build: scores::scores },
    Kind { name: "distribution", lacks: |_| None, build: scores::distribution },
    Kind { name: "patterns", lacks: |_| None, build: scores::patterns },
    Kind { name: "values", lacks: lacks_values, build: abilities::values },
    Kind {
        name: "tiers",
        lacks: |game| {
            lacks_values(game).or(game
                .tiers
                .is_empty()
                .then_some("a `[tiers]` section with some of `pool.sizes`"))
        },
        build: abilities::tiers,
    },
    Kind { name: "combos", lacks: |_| None, build: abilities::combos },
    Kind {
        name: "loadouts",
        lacks: |game| game.loadouts.is_empty().then_some("a `[loadouts]` section"),
        build: abilities::loadouts,
    },
    Kind {
        name: "matchups",
        lacks: |game| game.fighters.is_empty().then_some("`[fighters.NAME]` sections"),
        build: matchups::matchups,
    },
];

pub(crate) fn table_names(game: &Game) -> Vec<&'static str> {
    // Any design can be asked for its combos, but only one with that section lists them.
    let listed = |kind: &&Kind| {
        (kind.lacks)(game).is_none() && (kind.name != "combos" || game.combos.is_some())
    };
    KINDS.iter().filter(listed).map(|kind| kind.name).collect()
}

pub(crate) fn main_table(game: &Game) -> &'static str {
    let names = table_names(game);
    ["tiers", "values", "matchups"]
        .into_iter()
        .find(|name| names.contains(name))
        .unwrap_or("scores")
}

pub(crate) fn table(game: &Game, name: &str, run: Run) -> Result<Table> {
    let Some(kind) = KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)) else {
        let known = KINDS.iter().filter(|kind| (kind.lacks)(game).is_none()).map(|kind| kind.name);
        return Err(Problem::new(format!("unknown table `{name}`")).suggest(name, known));
    };
    match (kind.lacks)(game) {
        Some(lacking) => Err(Problem::new(format!(
            "this design has no table `{}`: that needs {lacking}",
            kind.name
        ))
        .help(format!(
            "add that, or ask for one of {}",
            table_names(game).iter().map(|name| format!("`{name}`")).join(", ")
        ))),
        None => (kind.build)(game, run),
    }
}

/// `things` are what there are too many of.
fn check_rows(rows: f64, things: &str) -> Result<()> {
    if rows > MAX_ROWS as f64 {
        let rows = counted(rows);
        let message =
            format!("this table would need {rows} rows, and one has up to {}", grouped(MAX_ROWS));
        return Err(Problem::new(message).help(format!("ask for fewer {things}")));
    }
    Ok(())
}

/// What the base abilities and some sets of others score, at each size and defense.
struct Survey {
    /// Each size and defense, with the baseline's outcome and then those of the sets.
    rounds: Vec<((usize, usize), Vec<Outcome>)>,
    approximate: bool,
}

impl Survey {
    fn new(
        game: &Game,
        sizes: &[usize],
        sets: &[Vec<usize>],
        want: Want,
        run: Run,
    ) -> Result<Self> {
        let cells = sizes
            .iter()
            .copied()
            .cartesian_product(game.defense.dice.iter().copied())
            .collect_vec();
        let together = 1 + sets.len();
        check_rows(
            cells.len() as f64 * together as f64,
            "sizes, defense dice or sets of abilities",
        )?;
        let held: Vec<_> = [&Vec::new()]
            .into_iter()
            .chain(sets)
            .map(|set| game.hold(set.iter().copied()))
            .try_collect()?;
        let attacks = cells.iter().cartesian_product(&held);
        let attacks = attacks
            .map(|(&(dice, defense), held)| Attack { dice, defense, held: held.clone() })
            .collect();
        let question = Question::new(game, &game.menu, Purpose::of(game), attacks, together, want)?;
        let (outcomes, approximate) = evaluate(game, &[question], want, run)?;
        let mut outcomes = outcomes.into_iter().flatten();
        let rounds =
            cells.into_iter().map(|cell| (cell, outcomes.by_ref().take(together).collect()));
        Ok(Self { rounds: rounds.collect(), approximate })
    }
}

/// A table being filled. A sampled one gets its margins, and its numbers are never fractions.
struct Sheet<'a> {
    table: Table,
    run: Run<'a>,
}

impl<'a> Sheet<'a> {
    fn new(table: Table, approximate: bool, run: Run<'a>) -> Self {
        Self::with_margins(table, &["margin".to_owned()], approximate, run)
    }

    fn with_margins(mut table: Table, margins: &[String], approximate: bool, run: Run<'a>) -> Self {
        if run.sampling.is_some() {
            table.accuracy =
                if approximate { Accuracy::SampledApproximate } else { Accuracy::Sampled };
            table.sampling = run.sampling;
            table.columns.extend_from_slice(margins);
            table.margins = margins.len();
            let measured = ["value", "mean", "probability", "chance", "win"];
            let measured =
                measured.into_iter().find(|name| table.columns.iter().any(|column| column == name));
            table.caption += &match measured.filter(|_| table.layout == Layout::Rows) {
                Some(name) => format!("\n`margin` is the 95% margin of `{name}`."),
                None => "\n± gives each value's 95% margin.".to_owned(),
            };
        }
        if approximate {
            table.notes.push(
                "the method is sampled-approximate: best play would take too long, so some \
                 choices looked less far ahead. The margins hold for the play that was used, which \
                 may fall well short of the best. Fewer sizes, abilities or `--samples`, or more \
                 `--max-memory`, leave more room for each choice."
                    .to_owned(),
            );
        }
        Self { table, run }
    }

    fn number(&self, value: RBig) -> Cell {
        if self.run.sampling.is_some() { Cell::estimate(value) } else { Cell::exact(value) }
    }

    /// `mean,sd,min,median,max,p_zero`
    fn summary(&self, scores: &Distribution) -> [Cell; 6] {
        [
            self.number(scores.mean()),
            Cell::root(scores.variance()),
            Cell::score(scores.min()),
            Cell::score(scores.median()),
            Cell::score(scores.max()),
            self.number(scores.chance_of_zero()),
        ]
    }

    /// The margin of a chance that was counted in this run.
    fn chance_margin(&self, chance: &RBig) -> f64 {
        let margin = |samples| super::sampler::margin::of_chance(chance.to_f64().value(), samples);
        self.run.sampling.map_or(0.0, |sampling| margin(sampling.samples))
    }

    fn push(&mut self, cells: impl IntoIterator<Item = Cell>, margins: &[f64]) {
        let margins = margins[..self.table.margins]
            .iter()
            .map(|&margin| Cell::estimate(settle(margin.min(f64::MAX)).unwrap_or_default()));
        self.table.rows.push(cells.into_iter().chain(margins).collect());
    }
}

/// Lines for a caption, on whatever else a reader must know to make sense of the scores.
fn rules_note(game: &Game) -> String {
    let target =
        game.target.as_ref().map(|target| format!("\nA score is 1 on reaching {target}, else 0."));
    let plus = game.plus.iter().zip(&game.dice).filter(|&(&dice, _)| dice > 0);
    let plus = plus.map(|(dice, die)| format!("{dice} × {}", die.name)).join(", ");
    let plus = (!plus.is_empty()).then(|| format!("\nBesides its `dice`, every pool has {plus}."));
    target.into_iter().chain(plus).collect()
}
