#!/bin/sh
# Would Cribbage dice work on d8s, and should the sevens then become nines?
#
# Scores would be leaner. Five dice against one average 3.95 on d6, and 2.80 on d8. Nines, which
# are opposite faces as sevens are on a d6, bring that back to 3.05, and halve the hands that score
# nothing, from 0.056 to 0.027.
set -e
cd "$(dirname "$0")/.."

dicewright run cribbage.toml --table scores --vary pool.die=d6,d8 --vary patterns.seven.sum=7,9 \
    --set pool.sizes=5 --set 'tiers={}' --set defense.dice=1 "$@"
