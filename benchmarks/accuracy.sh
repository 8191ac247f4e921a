#!/usr/bin/env bash
# Runs `verify` and `run` on labelled sets with default settings, and scores what they wrote.
#
#   benchmarks/accuracy.sh SCORERS SET...
#
# SCORERS is the folder that has score.py and served.py.
set -euo pipefail
scorers=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for set in "$@"; do
  name=$(basename "$set")
  out=$scratch/$name
  verifier verify "$set/items.jsonl" --pairs "$set/pairs.tsv" --out "$out.jsonl"
  echo "$name pairs $(python "$scorers/score.py" pairs "$set" "$out.jsonl")"
  if [[ -f $set/stories.tsv ]]; then
    verifier run "$set/items.jsonl" --db "$out.db"
    verifier stories --db "$out.db" --format tsv >"$out.tsv"
    echo "$name boxes $(python "$scorers/served.py" "$set" "$out.db")"
    echo "$name stories $(python "$scorers/score.py" stories "$set" "$out.tsv")"
  fi
done
