//! Exact best-play value tables for tabletop dice games.
//!
//! A [`Design`] is a game's rules, read from TOML. Asking it for a [`Table`] solves the game.
//! The library touches no file or clock and prints nothing. It works on the current
//! [rayon](https://docs.rs/rayon) thread pool, and its results don't depend on that pool's size.
//!
//! ```
//! use dicewright::{Design, Format, Options, Style};
//!
//! let text = r#"
//!     format = 1
//!     model = "pool"
//!     pool = { die = "d6", sizes = 2 }
//!     patterns.pair = { same = 2, points = 1 }
//!     abilities.reroll = { do = "reroll" }
//! "#;
//! let design = Design::parse("pairs.toml", text.as_bytes(), &[])?;
//! let table = design.table("values", &Options::default())?;
//! assert_eq!(
//!     table.render(Format::Csv, &Style::default()),
//!     "ability,dice,defense,value\nreroll,2,0,0.138889\n"
//! );
//! # Ok::<(), dicewright::Error>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(unused, reason = "only commands call some parts"))]

mod audit;
mod chart;
#[cfg(feature = "cli")]
mod cli;
mod d20;
mod design;
mod error;
mod exact;
mod input;
mod mettle;
mod notation;
mod odds;
mod options;
mod pool;
mod progress;
mod review;
mod rolls;
mod sampling;
mod scoring;
mod sources;
mod step;
mod table;
mod whatif;
#[cfg(feature = "cli")]
mod workbench;

#[cfg(feature = "cli")]
pub use cli::command_line;
pub use design::Design;
pub use error::Error;
pub use options::{Method, Options, Situation};
pub use progress::Progress;
pub use review::Diff;
pub use scoring::{Face, Scoring};
pub use table::{Accuracy, Cell, Format, Style, Table};
