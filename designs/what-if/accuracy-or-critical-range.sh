#!/bin/sh
# What does a 5e paladin gain more from: +1 to hit, or critical hits on a 19?
#
# It is a toss-up, so the two can share a price. Against AC 13 a round's 28.33 damage becomes 29.75
# with the bonus, and 29.73 with the wider range. Against AC 19 it goes from 18.91 to 20.59 or 20.44.
set -e
cd "$(dirname "$0")/.."

dicewright run 5e-builds.toml --set 'ac=[13, 19]' \
    --vary builds.paladin.crit=20,19 --vary builds.paladin.attacks.1.to_hit=7,8 "$@"
