//! Numbering hands, so that a table over them is a flat array.
//!
//! The hands of one kind of die are ranked in dictionary order. That rank depends only on the
//! dice that don't show the first face, so the hands of `n` dice are a prefix of those of
//! `n + 1`, and one table of neighbours serves every size. A hand of several kinds is ranked in
//! mixed radix, first kind outermost, which is again dictionary order.

use std::ops::Range;

use smallvec::SmallVec;

use crate::pool::rules::{Hand, Side};

/// How many dice of each kind the hands of a table hold.
pub(super) type Shape = SmallVec<[u16; 4]>;

/// How many hands there are, and which has which rank. In floats, which are exact wherever a
/// table could be allocated.
#[derive(Debug, Clone)]
pub(super) struct Census {
    /// By faces, then dice.
    hands: Vec<Vec<f64>>,
    /// By kind.
    faces: Vec<usize>,
}

impl Census {
    pub fn new(side: &Side) -> Self {
        let faces: Vec<usize> = side.kinds.iter().map(|kind| kind.slots.len()).collect();
        let mut row = vec![0.0; side.most_dice + 1];
        row[0] = 1.0;
        let mut hands = Vec::new();
        for _ in 0..=faces.iter().copied().max().unwrap_or(0) {
            hands.push(row.clone());
            (1..row.len()).for_each(|dice| row[dice] += row[dice - 1]);
        }
        Self { hands, faces }
    }

    pub fn of_kind(&self, kind: usize, dice: u16) -> f64 {
        self.hands[self.faces[kind]][usize::from(dice)]
    }

    pub fn of_shape(&self, shape: &[u16]) -> f64 {
        shape.iter().enumerate().map(|(kind, &dice)| self.of_kind(kind, dice)).product()
    }

    /// The hand of `shape` with this rank.
    pub fn hand(&self, shape: &[u16], mut rank: usize) -> Hand {
        let mut hand: Hand = smallvec::smallvec![0; self.faces.iter().sum()];
        let mut end = hand.len();
        for (kind, &dice) in shape.iter().enumerate().rev() {
            let rows = self.of_kind(kind, dice) as usize;
            let mut row = (rank % rows) as f64;
            rank /= rows;
            let counts = &mut hand[end - self.faces[kind]..end];
            end -= counts.len();
            let (faces, mut left) = (counts.len(), dice);
            for (face, count) in counts.iter_mut().enumerate() {
                // Before this hand come those that leave fewer dice for the later faces.
                let later = &self.hands[faces - 1 - face];
                let mut rest = 0;
                while rest < left && row >= later[usize::from(rest)] && face + 1 < faces {
                    row -= later[usize::from(rest)];
                    rest += 1;
                }
                *count = left - rest;
                left = rest;
            }
        }
        hand
    }

    /// The rank of a hand of `shape`.
    pub fn rank(&self, shape: &[u16], hand: &[u16]) -> usize {
        let (mut rank, mut counts) = (0.0, hand.iter());
        for (kind, &dice) in shape.iter().enumerate() {
            rank *= self.of_kind(kind, dice);
            let mut left = dice;
            for (later, count) in (0..self.faces[kind]).rev().zip(&mut counts) {
                left -= count;
                // The hands that leave fewer dice for the later faces: as if there were one more.
                rank += left
                    .checked_sub(1)
                    .map_or(0.0, |fewer| self.hands[later + 1][usize::from(fewer)]);
            }
        }
        rank as usize
    }

    /// How many hands of `shape` show some one face of `kind`.
    pub fn showing(&self, shape: &[u16], kind: usize) -> f64 {
        self.of_shape(shape) / self.of_kind(kind, shape[kind]) * self.of_kind(kind, shape[kind] - 1)
    }
}

/// One side's hands, with their neighbours.
pub(super) struct Space<'a> {
    pub side: &'a Side,
    census: &'a Census,
    /// By slot, then a hand's rank among its kind: its rank with a die more in that slot.
    up: Vec<Vec<u32>>,
}

impl<'a> Space<'a> {
    /// Neighbours are built for hands of up to `tallest` dice of each kind.
    pub fn new(side: &'a Side, census: &'a Census, tallest: &[u16]) -> Self {
        let mut up = Vec::new();
        for (kind, &dice) in tallest.iter().enumerate() {
            let faces = census.faces[kind];
            let rows = census.of_kind(kind, dice.saturating_sub(1)) as usize;
            let mut columns: Vec<Vec<u32>> = (0..faces).map(|_| Vec::with_capacity(rows)).collect();
            let mut counts = vec![0; faces];
            counts[0] = dice.saturating_sub(1);
            for rank in 0..rows {
                let (mut grown, mut left) = (rank as u32, dice.saturating_sub(1));
                for (face, column) in columns.iter_mut().enumerate() {
                    column.push(grown);
                    left -= counts[face];
                    if face + 1 < faces {
                        grown += census.hands[faces - 1 - face][usize::from(left)] as u32;
                    }
                }
                advance_kind(&mut counts);
            }
            up.extend(columns);
        }
        Self { side, census, up }
    }

    pub fn len(&self, shape: &[u16]) -> usize {
        self.census.of_shape(shape) as usize
    }

    /// Pairs the entries of two tables through the hands that lack one die of `kind`.
    ///
    /// `shape` is that of the first table. Each of `to` and `from` is the slot of the die that
    /// its table's hand holds besides the shared ones, or `None` if it holds no more. Each hand
    /// takes up `lanes` entries.
    pub fn link(
        &self,
        shape: &[u16],
        kind: usize,
        to: Option<usize>,
        from: Option<usize>,
        lanes: usize,
    ) -> Link<'_> {
        let shared = shape[kind] - u16::from(to.is_some());
        let rows = |extra: Option<usize>| {
            self.census.of_kind(kind, shared + u16::from(extra.is_some())) as usize
        };
        // A die more on the first face leaves a rank as it is.
        let column = |extra: Option<usize>| {
            &self.up[extra.unwrap_or(self.side.kinds[kind].slots.start)][..rows(None)]
        };
        let later =
            (kind + 1..shape.len()).map(|kind| self.census.of_kind(kind, shape[kind]) as usize);
        Link {
            to: column(to),
            from: column(from),
            to_rows: rows(to),
            from_rows: rows(from),
            run: later.product::<usize>() * lanes,
        }
    }

    /// A length near `wanted` at which a table of `shape` may be cut into parts.
    pub fn part_len(&self, shape: &[u16], wanted: usize) -> usize {
        wanted.next_multiple_of(self.len(shape) / self.census.of_kind(0, shape[0]) as usize)
    }
}

/// Steps to the hand of the next rank.
#[inline]
pub(super) fn advance(side: &Side, hand: &mut [u16]) {
    for kind in side.kinds.iter().rev() {
        if advance_kind(&mut hand[kind.slots.clone()]) {
            return;
        }
    }
}

/// Steps one kind's counts on in dictionary order. After the last it starts over, with `false`.
#[inline]
fn advance_kind(counts: &mut [u16]) -> bool {
    let last = counts.len() - 1;
    let tail = std::mem::take(&mut counts[last]);
    let Some(face) = counts.iter().rposition(|&count| count > 0) else {
        counts[0] = tail;
        return false;
    };
    counts[face] -= 1;
    counts[face + 1] = tail + 1;
    true
}

/// A pairing of entries of a target table with entries of a source table.
pub(super) struct Link<'a> {
    to: &'a [u32],
    from: &'a [u32],
    to_rows: usize,
    from_rows: usize,
    /// Entries are paired in runs of this length.
    run: usize,
}

impl Link<'_> {
    /// For each block of the target that meets `part`: where the block starts in both tables,
    /// and the rows that are paired within it.
    #[inline]
    fn blocks(&self, part: Range<usize>) -> impl Iterator<Item = (usize, usize, &[u32], &[u32])> {
        let block = self.to_rows * self.run;
        (part.start / block..part.end.div_ceil(block)).map(move |outer| {
            let start = outer * block;
            let first = |entry: usize| match entry.saturating_sub(start) {
                0 => 0,
                offset if offset >= block => self.to.len(),
                offset => self.to.partition_point(|&row| (row as usize) < offset / self.run),
            };
            let rows = first(part.start)..first(part.end);
            (start, outer * self.from_rows * self.run, &self.to[rows.clone()], &self.from[rows])
        })
    }

    /// Visits each pair of indices, for a part of the target.
    #[inline]
    pub fn each(&self, part: Range<usize>, mut visit: impl FnMut(usize, usize)) {
        for (to_start, from_start, to, from) in self.blocks(part) {
            for (&to, &from) in to.iter().zip(from) {
                let (to, from) =
                    (to_start + to as usize * self.run, from_start + from as usize * self.run);
                (0..self.run).for_each(|offset| visit(to + offset, from + offset));
            }
        }
    }

    /// Visits each pair of entries, for the part of the target that begins at `start`.
    #[inline]
    pub fn zip<N>(&self, part: &mut [N], start: usize, source: &[N], visit: impl Fn(&mut N, &N)) {
        let run = self.run;
        for (to_start, from_start, to, from) in self.blocks(start..start + part.len()) {
            // The block may start before the part does; a row within the part never does.
            let shift = to_start.wrapping_sub(start);
            let source = &source[from_start..];
            let pairs = to.iter().zip(from).map(|(&to, &from)| (to as usize, from as usize));
            if run == 1 {
                pairs
                    .for_each(|(to, from)| visit(&mut part[shift.wrapping_add(to)], &source[from]));
            } else {
                for (to, from) in pairs {
                    let targets = &mut part[shift.wrapping_add(to * run)..][..run];
                    targets
                        .iter_mut()
                        .zip(&source[from * run..][..run])
                        .for_each(|(to, from)| visit(to, from));
                }
            }
        }
    }
}
