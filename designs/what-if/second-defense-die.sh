#!/bin/sh
# In Cribbage dice, what does a second defense die cost a flip?
#
# Nearly a third of its worth in small pools, from 1.29 points to 0.91, and a fifth in large ones,
# from 6.27 to 4.98. A reroll holds up better: in small pools it falls from 1.14 to 0.89, and so
# draws level with the flip.
set -e
cd "$(dirname "$0")/.."

dicewright run cribbage.toml --table tiers --set defense.dice=1..2 \
    --set 'abilities={ flip.do = "flip", reroll.do = "reroll" }' "$@"
