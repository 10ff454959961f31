//! What-ifs: sweeps over a key, goals, and tuning.
