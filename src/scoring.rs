//! Scoring that a caller supplies in place of a design's patterns.

/// A caller's own rule for what a hand scores.
#[derive(Debug, Clone)]
pub struct Scoring;

/// What one die of a hand shows.
#[derive(Debug, Clone)]
pub struct Face;
