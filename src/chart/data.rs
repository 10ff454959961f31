//! A table's numbers as points over some dimensions, and the cuts that make them fit a chart.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dimension::{Dimension, Level};
use super::number::{Digits, Unit, changed};
use super::text::brief;
use crate::error::grouped;
use crate::{Cell, Table};

/// The index of a dimension: the table's keys in order, then those that a chart adds.
pub type Dim = usize;
type Levels = SmallVec<[usize; 8]>;

/// One number of a table, of its baseline, or of both.
#[derive(Debug, Clone, Default)]
pub struct Point<'a> {
    /// Its level in each dimension.
    pub at: Levels,
    pub value: Option<f64>,
    /// 0 unless it was sampled.
    pub margin: f64,
    pub before: Option<f64>,
    pub row: Option<&'a [Cell]>,
    pub row_before: Option<&'a [Cell]>,
}

impl Point<'_> {
    /// Every number that its marks reach.
    pub fn reach(&self) -> impl Iterator<Item = f64> + use<> {
        let ends = self.value.map(|value| [value - self.margin, value + self.margin]);
        ends.into_iter().flatten().chain(self.before)
    }

    /// The baseline's value, if it was another.
    pub fn was(&self) -> Option<f64> {
        self.before.filter(|&before| self.value.is_none_or(|value| changed(value, before)))
    }
}

/// The points that share a panel.
pub struct Facet<'a> {
    pub title: String,
    pub points: Vec<Point<'a>>,
}

/// What a chart is drawn from.
pub struct Data<'a> {
    pub dims: Vec<Dimension>,
    pub points: Vec<Point<'a>>,
    /// The title of the axis that the values lie along.
    pub measure: String,
    pub unit: Unit,
    /// Has a level for each column that is drawn.
    pub columns: Dim,
    /// Has one nameless level, for a role that nothing fills.
    pub blank: Dim,
    pub has_baseline: bool,
    /// Dimensions that no title need mention.
    unspoken: Vec<Dim>,
    /// How many levels each dimension had before it was cut, and how those kept were picked.
    cuts: BTreeMap<Dim, (usize, &'static str)>,
}

/// Where a column that isn't a key is. A varied path may have the same name.
pub fn value_column(table: &Table, name: &str) -> Option<usize> {
    let values = &table.columns[table.keys()..table.columns.len() - table.margins];
    values.iter().position(|column| column == name).map(|at| at + table.keys())
}

/// Where the margin of a column is, if the table has one for it.
fn margin_column(table: &Table, column: usize) -> Option<usize> {
    let first = table.columns.len() - table.margins;
    if table.margins != 1 {
        return (column - table.keys() < table.margins).then(|| first + column - table.keys());
    }
    let named = ["value", "mean"].into_iter().find_map(|name| value_column(table, name));
    (column == named.unwrap_or(table.keys())).then_some(first)
}

impl<'a> Data<'a> {
    /// The numbers in some `columns`, each given with its name in words. The baseline must have
    /// the table's keys.
    pub fn new(
        table: &'a Table,
        baseline: Option<&'a Table>,
        columns: &[(&str, &str)],
        (measure, unit): (&str, Unit),
    ) -> Self {
        let keys = table.keys();
        let key = |(at, name): (usize, &String)| {
            if at < table.varied { Dimension::varied(name) } else { Dimension::key(name) }
        };
        let mut dims = table.columns[..keys].iter().enumerate().map(key).collect_vec();
        let names = columns.iter().map(|(_, words)| Level::named(*words)).collect();
        dims.push(Dimension::new("", "columns", names));
        dims.push(Dimension::new("", "", vec![Level::named("")]));

        let mut known = vec![FxHashMap::<String, usize>::default(); keys];
        let mut places = FxHashMap::<Levels, usize>::default();
        let mut points = Vec::<Point>::new();
        for (source, is_baseline) in [(table, false)].into_iter().chain(baseline.zip(Some(true))) {
            let found = columns.iter().enumerate().filter_map(|(level, (name, _))| {
                let column = value_column(source, name)?;
                Some((level, column, margin_column(source, column)))
            });
            let found = found.collect_vec();
            for row in source.rows() {
                let level = |dim: Dim| {
                    let level = Level::of(&row[dim]);
                    *known[dim].entry(level.text.clone()).or_insert_with(|| {
                        dims[dim].levels.push(level);
                        dims[dim].len() - 1
                    })
                };
                let key: Levels = (0..keys).map(level).collect();
                for &(level, column, margin) in &found {
                    let at: Levels = key.iter().copied().chain([level, 0]).collect();
                    let place = *places.entry(at.clone()).or_insert_with(|| {
                        points.push(Point { at, ..Point::default() });
                        points.len() - 1
                    });
                    let (point, value) = (&mut points[place], row[column].to_f64());
                    if is_baseline {
                        (point.before, point.row_before) = (value, Some(row));
                    } else {
                        (point.value, point.row) = (value, Some(row));
                        point.margin = margin.and_then(|at| row[at].to_f64()).unwrap_or(0.0);
                    }
                }
            }
        }
        let mut data = Self {
            dims,
            points,
            measure: measure.to_owned(),
            unit,
            columns: keys,
            blank: keys + 1,
            has_baseline: baseline.is_some(),
            unspoken: if matches!(columns, [(_, "")]) {
                vec![keys, keys + 1]
            } else {
                vec![keys + 1]
            },
            cuts: BTreeMap::new(),
        };
        for dim in 0..keys {
            if data.dims[dim].is_numeric() {
                data.sort(dim, |level| level.number.unwrap_or_default());
            }
        }
        data
    }

    pub fn len(&self, dim: Dim) -> usize {
        self.dims[dim].len()
    }

    /// Keeps just these levels, in this order.
    fn select(&mut self, dim: Dim, levels: &[usize]) {
        let mut moved = vec![None; self.len(dim)];
        levels.iter().enumerate().for_each(|(new, &old)| moved[old] = Some(new));
        self.points.retain_mut(|point| moved[point.at[dim]].map(|at| point.at[dim] = at).is_some());
        let old = &self.dims[dim].levels;
        self.dims[dim].levels = levels.iter().map(|&level| old[level].clone()).collect();
    }

    pub fn sort(&mut self, dim: Dim, key: impl Fn(&Level) -> f64) {
        let keys = self.dims[dim].levels.iter().map(key).collect_vec();
        let order = (0..keys.len()).sorted_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        self.select(dim, &order.collect_vec());
    }

    /// Keeps some levels, and remembers to say so: `how` they were picked, if not evenly.
    pub fn cut(&mut self, dim: Dim, levels: &[usize], how: &'static str) {
        let had = self.len(dim);
        if levels.len() < had {
            self.cuts.entry(dim).or_insert((had, how));
        }
        self.select(dim, levels);
    }

    /// Keeps at most so many levels: evenly spaced numbers, or the first names.
    pub fn thin(&mut self, dim: Dim, most: usize) {
        let count = self.len(dim);
        if count > most && self.dims[dim].is_numeric() {
            self.cut(dim, &(0..count).step_by(count.div_ceil(most)).collect_vec(), "");
        } else {
            self.keep_first(dim, most);
        }
    }

    pub fn keep_first(&mut self, dim: Dim, most: usize) {
        self.cut(dim, &(0..self.len(dim).min(most)).collect_vec(), "the first ");
    }

    /// Orders the levels by their mean value, highest first. Of too many, both ends are kept.
    pub fn rank(&mut self, dim: Dim, most: usize) {
        let mut order = ranking(&self.points, dim);
        if order.len() > most {
            order.drain(most.div_ceil(2)..order.len() - most / 2);
        }
        self.cut(dim, &order, "the highest and lowest ");
    }

    /// One dimension in place of several, with a level for each combination that occurs. Those
    /// that have one level stay apart, for the heading to state.
    pub fn merge(&mut self, dims: &[Dim], plural: &str) -> Dim {
        let parts = dims.iter().copied().filter(|&dim| self.len(dim) > 1).collect_vec();
        if parts.len() < 2 {
            return parts.first().or(dims.first()).copied().unwrap_or(self.blank);
        }
        let mut known = FxHashMap::<Levels, usize>::default();
        let mut levels = Vec::new();
        for point in &mut self.points {
            let key = parts.iter().map(|&dim| point.at[dim]).collect();
            let level = *known.entry(key).or_insert_with(|| {
                let mut phrases = parts.iter().map(|&dim| self.dims[dim].phrase(point.at[dim]));
                levels.push(Level::named(phrases.join(", ")));
                levels.len() - 1
            });
            point.at.push(level);
        }
        self.replace(&parts, Dimension::new("", plural, levels))
    }

    /// A dimension in place of `dim`, whose levels have these names in it.
    pub fn derive(&mut self, dim: Dim, title: &str, names: &[String]) -> Dim {
        let distinct = names.iter().unique().collect_vec();
        for point in &mut self.points {
            let name = &names[point.at[dim]];
            point.at.push(distinct.iter().take_while(|&&other| other != name).count());
        }
        let levels = distinct.into_iter().map(Level::named).collect();
        self.replace(&[dim], Dimension::new(title, "names", levels))
    }

    /// Adds a dimension, whose level each point must already have last, in place of others.
    fn replace(&mut self, others: &[Dim], dimension: Dimension) -> Dim {
        self.unspoken.extend(others);
        self.dims.push(dimension);
        self.dims.len() - 1
    }

    /// The dimensions that have none of these roles.
    pub fn others(&self, roles: &[Dim]) -> Vec<Dim> {
        let is_other = |dim: &Dim| !roles.contains(dim) && !self.unspoken.contains(dim);
        (0..self.dims.len()).filter(is_other).collect()
    }

    /// How many combinations these dimensions have.
    pub fn combinations(&self, dims: &[Dim]) -> usize {
        dims.iter().fold(1, |count, &dim| count.saturating_mul(self.len(dim)))
    }

    /// A panel for each combination of the dimensions with no role, thinned to `most`.
    pub fn facets(&mut self, roles: &[Dim], most: usize) -> Vec<Facet<'a>> {
        let mut dims = self.others(roles);
        // Columns change slowest, so that a row of panels shows one of them.
        dims.sort_by_key(|&dim| dim != self.columns);
        let most = most.max(1);
        let mut counts = dims.iter().map(|&dim| self.len(dim).min(most)).collect_vec();
        // Numbers are thinned sooner than names, as a reader can guess what lies between them.
        let weights = dims.iter().map(|&dim| 1 + 3 * usize::from(self.dims[dim].is_numeric()));
        let weights = weights.collect_vec();
        while counts.iter().fold(1_usize, |all, &count| all.saturating_mul(count)) > most {
            let spare = counts.iter().zip(&weights).map(|(count, weight)| (count - 1) * weight);
            let at = spare.position_max().unwrap_or_default();
            counts[at] -= 1;
        }
        dims.iter().zip(counts).for_each(|(&dim, count)| self.thin(dim, count));

        let dims = dims.into_iter().filter(|&dim| self.len(dim) > 1).collect_vec();
        let mut panels = BTreeMap::<Levels, Vec<Point>>::new();
        for point in &self.points {
            let key = dims.iter().map(|&dim| point.at[dim]).collect();
            panels.entry(key).or_default().push(point.clone());
        }
        let facet = |points: Vec<Point<'a>>| Facet { title: self.name(&points[0], &dims), points };
        panels.into_values().map(facet).collect()
    }

    /// What every panel has in common, in words.
    pub fn setting(&self, roles: &[Dim]) -> Vec<String> {
        let fixed = self.others(roles).into_iter().filter(|&dim| self.len(dim) == 1);
        fixed.map(|dim| brief(&self.dims[dim].phrase(0))).collect()
    }

    /// A note of what was left out.
    pub fn cuts(&self) -> Option<String> {
        let cut = |(&dim, &(had, how)): (&Dim, &(usize, &str))| {
            format!("{how}{} of {} {}", self.len(dim), grouped(had), self.dims[dim].plural)
        };
        let cuts = self.cuts.iter().map(cut).join(", ");
        (!cuts.is_empty()).then(|| format!("Shows {cuts}; the table has them all."))
    }

    /// A point's levels in these dimensions, in words.
    pub fn name(&self, point: &Point, dims: &[Dim]) -> String {
        let spoken = dims.iter().filter(|dim| !self.unspoken.contains(dim));
        spoken.map(|&dim| brief(&self.dims[dim].phrase(point.at[dim]))).join(", ")
    }

    pub fn hover(&self, point: &Point, dims: &[Dim]) -> String {
        let reading = self.unit.reading(point.value, point.margin, point.before);
        [self.name(point, dims), reading].iter().filter(|part| !part.is_empty()).join(": ")
    }

    pub fn digits(&self) -> Digits {
        Digits::suiting(self.unit, self.points.iter().filter_map(|point| point.value))
    }

    /// How a point differs from the baseline's, in a word or a number.
    pub fn change(&self, point: &Point) -> Option<String> {
        match (point.value, point.was()) {
            (Some(value), Some(before)) => Some(self.unit.change(value, before)),
            (None, Some(_)) => Some("gone".to_owned()),
            _ => (self.has_baseline && point.row_before.is_none()).then(|| "new".to_owned()),
        }
    }
}

/// The levels that these points have, by their mean value, highest first.
pub fn ranking(points: &[Point], dim: Dim) -> Vec<usize> {
    let mut sums = BTreeMap::<usize, (f64, f64)>::new();
    for point in points {
        let (sum, count) = sums.entry(point.at[dim]).or_default();
        if let Some(value) = point.value {
            (*sum, *count) = (*sum + value.clamp(-1e300, 1e300), *count + 1.0);
        }
    }
    let mean = |(sum, count): (f64, f64)| if count > 0.0 { sum / count } else { f64::MIN };
    let means = sums.into_iter().map(|(level, sums)| (level, mean(sums)));
    means.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(level, _)| level).collect()
}
