#!/bin/sh
# The dungeon's rogue loses four fights in five. Does it need more hit points, or another die?
#
# Hit points. A fifth die overshoots: striking first, it takes the rogue's chance against the
# berserker from 0.18 to 0.86. Going from 13 to 16 hit points gives 0.36, and 0.35 against the tank.
set -e
cd "$(dirname "$0")/.."

dicewright run dungeon.toml --table matchups \
    --vary fighters.rogue.dice=4,5 --vary fighters.rogue.hp=13,16 "$@"

# The least change that wins three fights in ten, and keeps the design's own goals.
dicewright tune dungeon.toml --vary fighters.rogue.dice=4,5 --vary fighters.rogue.hp=13..16 \
    --set 'goals.rogue={ table = "matchups", where.first = "rogue", column = "win", between = [0.3, 0.6] }' "$@"
