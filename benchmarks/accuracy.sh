#!/usr/bin/env bash
# Runs `verify` and `run` on labelled sets with default settings, and scores what they wrote.
#
#   benchmarks/accuracy.sh SCORER SET...
#
# SCORER is the command that runs score.py, such as "python score.py".
set -euo pipefail
read -ra scorer <<<"$1"
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for set in "$@"; do
  name=$(basename "$set")
  out=$scratch/$name
  verifier verify "$set/items.jsonl" --pairs "$set/pairs.tsv" --out "$out.verify.jsonl"
  echo "$name verify $("${scorer[@]}" pairs "$set" "$out.verify.jsonl")"
  verifier run "$set/items.jsonl" --db "$out.db" --out "$out.run.jsonl"
  echo "$name run $("${scorer[@]}" stream "$set" "$out.run.jsonl")"
  if [[ -f $set/stories.tsv ]]; then
    verifier stories --db "$out.db" --format tsv >"$out.tsv"
    echo "$name stories $("${scorer[@]}" stories "$set" "$out.tsv")"
  fi
done
