//! The two ways to tell the product how a game scores.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Mutex;

use dicewright::{Design, Face, Options, Scoring};

use crate::common::design;
use crate::game::{Game, Plain};
use crate::random::WORDS;
use crate::score;

#[derive(Clone, Copy)]
pub enum Offer {
    Patterns,
    /// The design has no patterns, and the twin's scoring of plain hands stands in for them.
    Rule,
}

impl Offer {
    pub fn of(self, game: &Game, mut options: Options) -> (Design, Options) {
        let mut game = game.clone();
        if let Self::Rule = self {
            let (menu, seen) = (game.menu.clone(), Mutex::new(BTreeSet::new()));
            game.menu.patterns.clear();
            options.scoring = Some(Scoring::new(move |hand| {
                assert!(hand.is_sorted() && seen.lock().unwrap().insert(hand.to_vec()), "{hand:?}");
                let hand: Vec<Plain> = hand.iter().map(plain).collect();
                Ok::<_, Infallible>(score::plain(&menu, &hand))
            }));
        }
        (design(&game.toml()), options)
    }
}

fn plain(face: &Face) -> Plain {
    match face {
        &Face::Number(number) => Plain { number: Some(number), word: None },
        Face::Text(text) => {
            let (number, word) = text.split_once(' ').unwrap_or(("", text));
            let word = WORDS.into_iter().find(|&known| known == word).expect("a wild was shown");
            Plain { number: number.parse().ok(), word: Some(word) }
        }
    }
}
