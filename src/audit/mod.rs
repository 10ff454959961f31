//! Testing recorded numbers against the dice that should have made them.
