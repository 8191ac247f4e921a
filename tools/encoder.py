"""Trains the English encoder: all-MiniLM-L6-v2, taught to tell one event from a similar one.

    python -m tools.encoder ITEMS...

It needs PyTorch, and takes about a quarter of an hour on one core. ITEMS are feed items. Those
whose headlines are in `encoder_labels.tsv.xz` are used, which a model grouped into stories and
threads. No weights may be fitted on them: the encoder knows them too well.
"""

import csv
import hashlib
import lzma
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
import zstandard
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer
from torch.nn import functional

from verifier.analysis.bert import as_network
from verifier.analysis.downloads import TOKENIZER
from verifier.analysis.embedder import ENCODER, MOST_TOKENS, PACKED_NETWORK, TOKENS
from verifier.analysis.page import Page, lay_out
from verifier.readers import Record, read_inputs

LABELS = Path(__file__).parent / "encoder_labels.tsv.xz"

_BASE = "sentence-transformers/all-MiniLM-L6-v2"
_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12
_STEPS, _WARM_UP, _RATE = 600, 30, 3e-5
_STORIES_A_BATCH = 8
_NEAR_MISSES = 8
_SHARE_OF_BARE_HEADLINES = 0.2
_SCALE = 15
# The pull towards the original vector, which keeps what it knows of all other subjects.
_LOYALTY = 2

Tensors = dict[str, torch.Tensor]
Tokens = list[int]


def headline_key(title: str) -> str:
    return hashlib.blake2b(title.encode(), digest_size=6).hexdigest()


def encode(weights: Tensors, texts: Sequence[Tokens]) -> torch.Tensor:
    """BERT, with the padding left out of everything but attention."""
    lengths = torch.tensor(list(map(len, texts)))
    is_token = torch.arange(int(lengths.max())) < lengths[:, None]

    def dense(states: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normalized(states: torch.Tensor, name: str) -> torch.Tensor:
        gain, bias = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, gain.shape, gain, bias, _EPSILON)

    def padded(states: torch.Tensor) -> torch.Tensor:
        return states.new_zeros(*is_token.shape, states.shape[1]).index_put((is_token,), states)

    rows = {"word": [*chain(*texts)], "position": is_token.nonzero()[:, 1], "token_type": 0}
    parts = (weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    states = normalized(sum(parts), "embeddings")
    for name in (f"encoder.layer.{number}" for number in range(_LAYERS)):
        query, key, value = (
            padded(dense(states, f"{name}.attention.self.{part}"))
            .unflatten(2, (_HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, is_token[:, None, None])
        attended = dense(
            mixed.transpose(1, 2).flatten(2)[is_token], f"{name}.attention.output.dense"
        )
        states = normalized(states + attended, f"{name}.attention.output")
        wide = functional.gelu(dense(states, f"{name}.intermediate.dense"))
        states = normalized(states + dense(wide, f"{name}.output.dense"), f"{name}.output")
    return functional.normalize(padded(states).sum(dim=1))


class Span:
    """Some days of news, labelled together."""

    def __init__(
        self, labelled: Sequence[tuple[Page, str, str]], base: Tensors, tokenizer: Tokenizer
    ) -> None:
        def tokens(text: str) -> Tokens:
            *ids, end = tokenizer.encode(text).ids
            return [*ids[: TOKENS - 1], end]

        pages, stories, threads = zip(*labelled, strict=True)
        self.stories, self.threads = np.array(stories), np.array(threads)
        self._openings = [tokens(page.opening) for page in pages]
        self._headlines = [tokens(page.text[slice(*page.headline)]) for page in pages]
        self.original = torch.cat([encode(base, [text]) for text in self._openings])
        words = TfidfVectorizer(sublinear_tf=True).fit_transform(page.opening for page in pages)
        likeness = (self.original @ self.original.T).numpy() + (words @ words.T).toarray()
        likeness[self.threads[:, None] == self.threads] = -np.inf
        self._near_misses = np.argsort(-likeness)[:, :_NEAR_MISSES].tolist()
        groups = (np.flatnonzero(self.stories == story).tolist() for story in sorted(set(stories)))
        self._groups = [group for group in groups if len(group) > 1]

    def batch(self, dice: random.Random) -> tuple[list[int], list[Tokens]]:
        """Pairs of one story, each report with a near miss from another thread."""
        chances = [len(group) ** 0.6 for group in self._groups]
        groups = dice.choices(self._groups, chances, k=_STORIES_A_BATCH)
        mates = [row for group in groups for row in dice.sample(group, 2)]
        rows = sorted({*mates, *(dice.choice(self._near_misses[row]) for row in mates)})
        is_bare = (dice.random() < _SHARE_OF_BARE_HEADLINES for _ in rows)
        return rows, [(self._headlines if next(is_bare) else self._openings)[row] for row in rows]


def loss_of(vectors: torch.Tensor, span: Span, rows: list[int]) -> torch.Tensor:
    """A mate must beat all other threads. Other stories of its own thread count for nothing."""
    stories, threads = span.stories[rows], span.threads[rows]
    are_mates = torch.tensor(stories[:, None] == stories).fill_diagonal_(False)
    scores = _SCALE * vectors @ vectors.T
    rivals = scores.masked_fill(torch.tensor(threads[:, None] == threads), -1e4)
    misses = functional.softplus(rivals.logsumexp(dim=1, keepdim=True) - scores)[are_mates]
    return misses.mean() + _LOYALTY * (1 - (vectors * span.original[rows]).sum(dim=1)).mean()


def train(weights: Tensors, spans: Sequence[Span]) -> None:
    """The table of words stays as it is."""
    free = [tensor.requires_grad_() for name, tensor in weights.items() if "word_" not in name]
    optimizer, dice = torch.optim.AdamW(free, _RATE, fused=True), random.Random(0)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / _STEPS)
    )
    for _ in range(_STEPS):
        rows, texts = (span := dice.choice(spans)).batch(dice)
        optimizer.zero_grad()
        loss_of(encode(weights, texts), span, rows).backward()
        torch.nn.utils.clip_grad_norm_(free, 1.0)
        optimizer.step()
        schedule.step()


def save(weights: Tensors) -> None:
    arrays = {name: tensor.detach().numpy() for name, tensor in weights.items()}
    positions = "embeddings.position_embeddings.weight"
    arrays[positions] = arrays[positions][:MOST_TOKENS]
    with tempfile.TemporaryDirectory() as scratch:
        save_file(arrays, Path(scratch, "model.safetensors"))
        shutil.copy(hf_hub_download(_BASE, "config.json"), scratch)
        network = as_network(Path(scratch), table_steps=63).SerializeToString()
    ENCODER.mkdir(exist_ok=True)
    (ENCODER / PACKED_NETWORK).write_bytes(zstandard.compress(network))
    shutil.copyfile(hf_hub_download(_BASE, TOKENIZER), ENCODER / TOKENIZER)


def _spans(inputs: list[str], base: Tensors) -> Iterator[Span]:
    records = (found for found in read_inputs(inputs) if isinstance(found, Record))
    items = {headline_key(record.item.title): record.item for record in records}
    by_span = defaultdict(list)
    with lzma.open(LABELS, "rt") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            if item := items.get(row["headline"]):
                by_span[row["span"]].append((lay_out(item), row["story"], row["thread"]))
    if not by_span:
        sys.exit("None of these items is labelled.")
    tokenizer = Tokenizer.from_file(hf_hub_download(_BASE, TOKENIZER))
    tokenizer.padding = None
    return (Span(labelled, base, tokenizer.compile()) for labelled in by_span.values())


def main(inputs: list[str]) -> None:
    arrays = load_file(hf_hub_download(_BASE, "model.safetensors"))
    weights = {name: torch.tensor(a) for name, a in arrays.items() if a.dtype == np.float32}
    train(weights, list(_spans(inputs, weights)))
    save(weights)


if __name__ == "__main__":
    main(sys.argv[1:])
