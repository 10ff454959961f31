//! The kinds of game that a design can state.

use super::COMMON_KEYS;
use super::fields::Fields;
use crate::error::{Problem, Result};
use crate::options::Run;
use crate::{Table, pool};

#[derive(Debug, Clone)]
pub(crate) enum Model {
    Pool(pool::Game),
}

impl Model {
    pub fn read(top: &Fields, warnings: &mut Vec<Problem>) -> Result<Self> {
        top.require("model", "\"pool\"")?.keyword(&[("pool", ())])?;
        top.allow(&[&COMMON_KEYS[..], &pool::KEYS[..]].concat())?;
        Ok(Self::Pool(pool::read(top, warnings)?))
    }

    pub fn tables(&self) -> Vec<&'static str> {
        match self {
            Self::Pool(game) => pool::table_names(game),
        }
    }

    pub fn main_table(&self) -> &'static str {
        match self {
            Self::Pool(game) => pool::main_table(game),
        }
    }

    pub fn table(&self, name: &str, run: Run) -> Result<Table> {
        match self {
            Self::Pool(game) => pool::table(game, name, run),
        }
    }

    /// The pool game, for `what`, which only pools have.
    pub fn pool(&self, _what: &str) -> Result<&pool::Game> {
        match self {
            Self::Pool(game) => Ok(game),
        }
    }
}
