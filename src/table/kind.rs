//! Every table that the product writes, with its columns.

/// What a table is about. Charts and diffs go by this, and by nothing else about a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Scores,
    ScoreDistribution,
    Patterns,
    Values,
    /// Has a further column for each tier.
    Tiers,
    Combos,
    Loadouts,
    Matchups,
    Advice,
    RollDistribution,
    RollSummary,
    Attacks,
    /// [`Self::Attacks`] for the one build of a command line.
    Round,
    DamageDistribution,
    RoundDistribution,
    Leaders,
    /// Has `with_fate` too, if the design has a Fate die.
    StepChecks,
    StepContests,
    MettlePools,
    MettleChecks,
    MettleJoint,
    MettleContests,
    Audit,
    Goals,
    /// Its only keys are the varied ones.
    Tuning,
    /// The cells in which two tables differ.
    Changes,
}

/// A table's name, its key columns, and the other columns that it always has.
pub(crate) struct Shape {
    pub name: &'static str,
    pub keys: &'static [&'static str],
    pub values: &'static [&'static str],
}

impl Kind {
    pub const ALL: [Self; 26] = [
        Self::Scores,
        Self::ScoreDistribution,
        Self::Patterns,
        Self::Values,
        Self::Tiers,
        Self::Combos,
        Self::Loadouts,
        Self::Matchups,
        Self::Advice,
        Self::RollDistribution,
        Self::RollSummary,
        Self::Attacks,
        Self::Round,
        Self::DamageDistribution,
        Self::RoundDistribution,
        Self::Leaders,
        Self::StepChecks,
        Self::StepContests,
        Self::MettlePools,
        Self::MettleChecks,
        Self::MettleJoint,
        Self::MettleContests,
        Self::Audit,
        Self::Goals,
        Self::Tuning,
        Self::Changes,
    ];

    /// The key columns that hold names of the designer's choosing.
    pub const NAMED_KEYS: [&str; 9] =
        ["ability", "abilities", "build", "first", "goal", "loadout", "pattern", "roll", "second"];

    pub fn name(self) -> &'static str {
        self.shape().name
    }

    pub fn shape(self) -> Shape {
        const SUMMARY: &[&str] = &["mean", "sd", "min", "median", "max", "p_zero"];
        const LOADOUT: &[&str] = &["value", "mean", "sd", "min", "median", "max", "p_zero"];
        const ROUND: &[&str] = &["hits", "crits", "mean", "sd", "min", "median", "max", "p_zero"];
        const CHANCES: &[&str] = &["probability", "at_least"];
        const AUDIT: &[&str] = &["count", "mean", "expected", "z", "p_value", "p_adjusted"];
        let shape = |name, keys, values| Shape { name, keys, values };
        match self {
            Self::Scores => shape("scores", &["dice", "defense"], SUMMARY),
            Self::ScoreDistribution => {
                shape("distribution", &["dice", "defense", "score"], CHANCES)
            }
            Self::Patterns => {
                shape("patterns", &["pattern", "dice"], &["chance", "mean_count", "mean_points"])
            }
            Self::Values => shape("values", &["ability", "dice", "defense"], &["value"]),
            Self::Tiers => shape("tiers", &["ability", "defense"], &[]),
            Self::Combos => {
                shape("combos", &["abilities", "dice", "defense"], &["value", "synergy"])
            }
            Self::Loadouts => shape("loadouts", &["loadout", "dice", "defense"], LOADOUT),
            Self::Matchups => shape("matchups", &["first", "second"], &["win", "mean_rounds"]),
            Self::Advice => shape("advice", &["ability", "move"], &["mean", "gain"]),
            Self::RollDistribution => {
                shape("distribution", &["roll", "outcome"], &["probability", "at_least", "at_most"])
            }
            Self::RollSummary => {
                shape("summary", &["roll"], &["mean", "sd", "min", "median", "max"])
            }
            Self::Attacks => shape("attacks", &["build", "ac"], ROUND),
            Self::Round => shape("attacks", &["ac"], ROUND),
            Self::DamageDistribution => shape("distribution", &["build", "ac", "damage"], CHANCES),
            Self::RoundDistribution => shape("distribution", &["ac", "damage"], CHANCES),
            Self::Leaders => shape("leaders", &["build", "from_ac"], &["to_ac"]),
            Self::StepChecks => {
                shape("checks", &["die", "mode", "target"], &["success", "critical_failure"])
            }
            Self::StepContests => {
                shape("contests", &["first", "second"], &["win", "draw", "lose", "match"])
            }
            Self::MettlePools => {
                shape("pools", &["dice"], &["mean", "sd", "mode", "max", "mean_edge"])
            }
            Self::MettleChecks => {
                shape("checks", &["dice", "difficulty"], &["success", "edge_on_success"])
            }
            Self::MettleJoint => shape("joint", &["dice", "score", "edge"], &["probability"]),
            Self::MettleContests => {
                shape("contests", &["dice", "against"], &["direct", "opposed", "success_pool"])
            }
            Self::Audit => shape("audit", &["group", "column"], AUDIT),
            Self::Goals => shape("goals", &["goal"], &["lowest", "highest", "from", "to", "met"]),
            Self::Changes => {
                shape("changes", &["file", "key", "column"], &["old", "new", "change"])
            }
            Self::Tuning => shape("tuning", &[], &["goals_missed", "distance"]),
        }
    }
}
