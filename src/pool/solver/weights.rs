//! How many of the ordered rolls give each hand.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::exact::{Int, Width, pascal};
use crate::pool::rules::Side;

/// The sum of the weights of all hands of `shape`.
pub(super) fn total(side: &Side, shape: &[u16]) -> UBig {
    side.kinds
        .iter()
        .zip(shape)
        .map(|(kind, &dice)| UBig::from(kind.sides).pow(dice.into()))
        .product()
}

/// The weight of each hand of `shape`, times `factor`, in order of rank.
pub(super) fn listed<N: Int>(side: &Side, shape: &[u16], factor: &N) -> Vec<N> {
    let mut weights = Vec::new();
    each(side, shape, factor, |weight| weights.push(weight));
    weights
}

fn each<N: Int>(side: &Side, shape: &[u16], factor: &N, visit: impl FnMut(N)) {
    let varied = side.kinds.iter().zip(shape).filter(|(kind, _)| kind.sides > 1);
    let most = varied.map(|(_, &dice)| usize::from(dice)).max().unwrap_or(0);
    let powers = |weight: u32, dice: u16| {
        let weight = N::from(weight as i32);
        (0..dice).fold(vec![N::from(1)], |mut powers, at| {
            powers.push(powers[usize::from(at)].times(&weight));
            powers
        })
    };
    let powers = side.slots.iter().map(|slot| powers(slot.weight, shape[slot.kind])).collect();
    Dealer { side, shape, binomials: pascal(most, most), powers, visit }.deal(
        0,
        shape[0].into(),
        factor.clone(),
    );
}

struct Dealer<'a, N, F> {
    side: &'a Side,
    shape: &'a [u16],
    binomials: Vec<Vec<N>>,
    /// By slot, then dice.
    powers: Vec<Vec<N>>,
    visit: F,
}

impl<N: Int, F: FnMut(N)> Dealer<'_, N, F> {
    /// Deals `left` dice to the slots of one kind from `slot` on, and then the later kinds.
    fn deal(&mut self, slot: usize, left: usize, weight: N) {
        let kind = self.side.slots[slot].kind;
        let end = self.side.kinds[kind].slots.end;
        if left == 0 || slot + 1 == end {
            let weight = weight.times(&self.powers[slot][left]);
            return match self.shape.get(kind + 1) {
                Some(&dice) => self.deal(end, dice.into(), weight),
                None => (self.visit)(weight),
            };
        }
        for dice in (0..=left).rev() {
            let ways = self.binomials[left][dice].times(&self.powers[slot][dice]);
            self.deal(slot + 1, left - dice, weight.times(&ways));
        }
    }
}

/// Weights cut into 32-bit digits. Tables can then stay in a narrow integer however many dice
/// are rolled: only the last sum is wide.
pub(super) struct Weights {
    /// By digit, lowest first, then rank.
    digits: Vec<Vec<u32>>,
    pub total: UBig,
}

impl Weights {
    pub fn new(side: &Side, shape: &[u16], hands: usize) -> Self {
        let total = total(side, shape);
        let mut digits: Vec<Vec<u32>> =
            (0..total.bit_len().div_ceil(32)).map(|_| Vec::with_capacity(hands)).collect();
        match Width::holding(&total) {
            Width::Big { .. } => each(side, shape, &IBig::ONE, |weight| {
                let mut bytes = weight.unsigned_abs().to_le_bytes().into_vec();
                bytes.resize(4 * digits.len(), 0);
                let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
                digits.iter_mut().zip(words).for_each(|(digit, word)| digit.push(word));
            }),
            _ => each(side, shape, &1_i128, |weight| {
                digits
                    .iter_mut()
                    .zip([0, 32, 64, 96])
                    .for_each(|(digit, shift)| digit.push((weight >> shift) as u32));
            }),
        }
        // The largest weight is well below the total, so the top digit is often unused.
        while digits.len() > 1 && digits[digits.len() - 1].iter().all(|&digit| digit == 0) {
            digits.pop();
        }
        Self { digits, total }
    }

    /// The sum of each value times its hand's weight.
    pub fn weigh<N: Int>(&self, values: &[N]) -> IBig {
        self.digits.iter().rev().fold(IBig::ZERO, |sum, digit| (sum << 32) + N::dot(values, digit))
    }
}
