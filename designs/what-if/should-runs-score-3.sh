#!/bin/sh
# In Cribbage dice, should a run score 3 points rather than 2?
#
# Only if runs are meant to be the point of the game. With five dice they would bring in 3.33
# points a hand, as much as pairs and sevens together. Every ability would need a new price, and
# not in step: against one defense die a flip goes from 1.57 to 2.30, but a reroll only from 1.31
# to 1.65.
set -e
cd "$(dirname "$0")/.."

dicewright run cribbage.toml --table patterns --vary patterns.run.points=2,3 \
    --set pool.sizes=5 --set 'tiers={}' "$@"

dicewright run cribbage.toml --table values --vary patterns.run.points=2,3 \
    --set pool.sizes=5 --set 'tiers={}' --set defense.dice=1 "$@"
