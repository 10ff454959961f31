//! The one way in for text files, however an editor or a spreadsheet saved them.

pub(crate) mod text;
