"""Sequences: checksums, alignments, episodes and hidden Markov models."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._arrays import locate
from .._compiler import uncompiled
from .._devices import Device
from .._place import Array, DType, Place, Shape
from ._running import (
    INT32,
    INT64,
    UINT8,
    check_rank,
    joined,
    on_host,
    operands,
    plan_for,
    positive,
    precision,
    real_type,
    run,
)

CRC_ZLIB = 0xEDB88320
CRC_CASTAGNOLI = 0x82F63B78

_END_OF_QUERY, _END_OF_EPISODE = 255, 0xFFFFFFFF
_TRAIN, _SCORE, _DECODE = range(3)
_CELLS_AT_ONCE = 1 << 36  # of alignments, between which Ctrl-C is heard


@uncompiled
def crc32(
    data: Array | bytes, start: Array | int = 0, *, polynomial: int = CRC_ZLIB, device: Device | int | None = None
) -> Array:
    """The checksum of bytes, or of each row of an array of uint8, as uint32.

    `start` is the checksum of what came before, as for zlib.crc32, or one for each row.
    """
    if isinstance(data, bytes | bytearray | memoryview):
        data = np.frombuffer(data, UINT8)
    place, (data,) = operands(device, data=data)
    check_rank(data, "data", 1, or_more=True)
    (*batch, length), _, dtype = place.view(data)
    if dtype != UINT8:
        raise TypeError(f"data must be bytes or uint8, and is {dtype}: view it as uint8")
    before = on_host(start, np.uint32, "start", len(getattr(start, "shape", np.shape(start))))
    sums = place.from_host(np.array(np.broadcast_to(before.reshape(before.shape if batch else ()), batch), order="C"))
    if 0 not in data.shape:
        fields = {"polynomial": positive(polynomial, "polynomial"), "bytes": length, "batch": math.prod(batch)}
        run(place, plan_for(place, _core.crc, continued=True, **fields), [place.packed(data, UINT8), sums], [1])
    return sums


class Alignment(NamedTuple):
    """A best alignment. In the CIGAR, M is a residue of each sequence, I of the query alone, and D of the subject."""

    score: int
    query: slice
    subject: slice
    cigar: str


def _scoring(matrix: Array, gap_open: int, gap_extend: int, is_global: bool) -> dict[str, Any]:
    scores = on_host(matrix, INT32, "the matrix", 2)
    if scores.shape[0] != scores.shape[1]:
        raise ValueError(f"the matrix must be square, and has the shape {scores.shape}")
    return {"matrix": scores, "letters": len(scores), "open": gap_open, "extend": gap_extend, "global": bool(is_global)}


def _codes(sequence: Array | str, alphabet: str | None, letters: int) -> Array:
    if isinstance(sequence, str):
        if alphabet is None:
            raise TypeError("sequences of letters need an alphabet: the letters of the matrix's rows, in order")
        if unknown := set(sequence) - set(alphabet):
            raise ValueError(f"a sequence has the letter {min(unknown)!r}, which is not in the alphabet")
        sequence = np.frombuffer(
            sequence.translate({ord(c): i for i, c in enumerate(alphabet)}).encode("latin-1"), UINT8
        )
    codes = on_host(sequence, UINT8, "a sequence")
    if codes.max(initial=0) >= letters:
        raise ValueError(f"a sequence has the code {codes.max()}, and the matrix only {letters} rows")
    return codes


def _rows(offsets: Array, elements: Array, end: int) -> Array:
    """Joined rows as a matrix, each filled up with `end`."""
    lengths = np.diff(offsets).astype(INT64)
    rows = np.full((len(lengths), max(lengths.max(), 1)), end, elements.dtype)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = elements
    return rows


@uncompiled
def alignment_scores(
    queries: Sequence[Array | str],
    subjects: Sequence[Array | str],
    matrix: Array,
    gap_open: int,
    gap_extend: int,
    *,
    alphabet: str | None = None,
    is_global: bool = False,
    device: Device | int | None = None,
) -> Array:
    """The score of each query against each subject, by Smith-Waterman or, if global, by Needleman-Wunsch.

    A sequence is an array of codes, which index the matrix, or a string of the alphabet's letters. A gap of k residues
    costs gap_open + (k - 1) gap_extend. The scores live where the matrix does.
    """
    if isinstance(queries, str) or isinstance(subjects, str):
        raise TypeError("queries and subjects are lists of sequences: put a single one in a list")
    place, _ = locate(matrix, device)
    fields = _scoring(matrix, gap_open, gap_extend, is_global)
    rows = _rows(*joined([_codes(q, alphabet, fields["letters"]) for q in queries], UINT8, "queries"), _END_OF_QUERY)
    offsets, residues = joined([_codes(s, alphabet, fields["letters"]) for s in subjects], UINT8, "subjects")
    count = min(len(rows), max(_CELLS_AT_ONCE // (rows.shape[1] * max(len(residues), 1)), 1))
    fields |= {"subjectCount": len(subjects), "offsets": offsets, "residues": residues}
    plan = plan_for(place, _core.swat, queryLength=rows.shape[1], queryCount=count, **fields)
    scores = place.empty((len(rows), len(subjects)), INT32)
    for first in range(0, len(rows), count):
        part = slice(min(first, len(rows) - count), first + count)  # the last part may repeat some queries
        run(place, plan, [place.from_host(rows[part]), scores[part]], [1])
    return scores


@uncompiled
def align(
    query: Array | str,
    subject: Array | str,
    matrix: Array,
    gap_open: int,
    gap_extend: int,
    *,
    alphabet: str | None = None,
    is_global: bool = False,
) -> Alignment:
    """A best alignment of one pair, scored as by alignment_scores. It is found on the host."""
    fields = _scoring(matrix, gap_open, gap_extend, is_global)
    for name, sequence in (("query", query), ("subject", subject)):
        codes = _codes(sequence, alphabet, fields["letters"])
        fields |= {name: codes, f"{name}Length": len(codes)}
    score, query_begin, query_end, subject_begin, subject_end, cigar = _core.align_pair(fields)
    return Alignment(score, slice(query_begin, query_end), slice(subject_begin, subject_end), cigar)


@uncompiled
def count_episodes(
    types: Array,
    times: Array,
    episodes: Sequence[Sequence[int]],
    *,
    least_gap: float = 0,
    most_gap: float = math.inf,
    device: Device | int | None = None,
) -> Array:
    """How often each episode, a list of types, occurs without overlaps in a stream of events.

    Types are numbered from 0, and times rise. Other events may lie between those of an occurrence, each of which is
    from least_gap to most_gap after the one before. The counts live where `types` does.
    """
    place, _ = locate(types, device)
    kinds, moments = on_host(types, np.uint32, "types"), on_host(times, np.float64, "times")
    if len(kinds) != len(moments):
        raise ValueError(f"there are {len(kinds)} types and {len(moments)} times")
    offsets, wanted = joined(episodes, np.uint32, "episodes")
    rows = _rows(offsets, wanted, _END_OF_EPISODE)
    fields = {
        "typeCount": int(max(kinds.max(initial=0), wanted.max(initial=0))) + 1,
        "eventCount": len(kinds),
        "episodeCount": len(rows),
        "episodeLength": rows.shape[1],
        "leastGap": float(least_gap),
        "mostGap": float(most_gap),
    }
    plan = plan_for(place, _core.episodes, types=kinds, times=moments, **fields)
    counts = place.empty((len(rows),), INT64)
    run(place, plan, [place.from_host(rows.view(INT32)), counts], [1])
    return counts


class MarkovModel(NamedTuple):
    """A hidden Markov model: the probabilities to start in each state, to go from each to each, and of each state to
    emit each symbol. Every row adds up to 1."""

    start: Array
    transitions: Array
    emissions: Array


class _Markov:
    """A model in the library's one buffer, with its sequences."""

    def __init__(self, model: Sequence[Array], sequences: Sequence[Array], device: Device | int | None) -> None:
        self.place: Place
        self.place, parts = operands(device, **MarkovModel(*model)._asdict())
        check_rank(parts[2], "the emissions", 2)
        states, symbols = parts[2].shape
        self.shapes: list[Shape] = [(states,), (states, states), (states, symbols)]
        if [tuple(part.shape) for part in parts] != self.shapes:
            raise ValueError(f"the model's parts have the shapes {[tuple(p.shape) for p in parts]}, not {self.shapes}")
        self.dtype: DType = real_type(self.place, *parts)
        self.buffer = self.place.empty((states * (1 + states + symbols),), self.dtype)
        for target, part in zip(self.model(), parts, strict=True):
            self.place.assign(target, part)
        self.offsets, observations = joined(sequences, np.uint32, "sequences")
        self.fields = {"precision": precision(self.dtype), "states": states, "symbols": symbols}
        self.fields |= {"sequenceCount": len(sequences), "offsets": self.offsets, "observations": observations}

    def model(self) -> MarkovModel:
        ends = np.cumsum([0] + [math.prod(shape) for shape in self.shapes]).tolist()
        return MarkovModel(*(self.buffer[ends[i] : ends[i + 1]].reshape(self.shapes[i]) for i in range(3)))

    def run(self, task: int, results: list[Array], **fields: int) -> None:
        plan = plan_for(self.place, _core.hmm, task=task, **fields, **self.fields)
        run(self.place, plan, [self.buffer, *results], range(1 + len(results)))


@uncompiled
def hmm_train(
    model: Sequence[Array], sequences: Sequence[Array], iterations: int = 10, *, device: Device | int | None = None
) -> tuple[MarkovModel, Array]:
    """Improves a MarkovModel by Baum-Welch, on sequences of symbols that are numbered from 0.

    Returns:
        The new model, and the log-likelihood of all sequences before each iteration.
    """
    markov = _Markov(model, sequences, device)
    history = markov.place.empty((positive(iterations, "iterations"),), markov.dtype)
    markov.run(_TRAIN, [history], iterations=index(iterations))
    return markov.model(), history


@uncompiled
def hmm_score(model: Sequence[Array], sequences: Sequence[Array], *, device: Device | int | None = None) -> Array:
    """The log-likelihood of each sequence under a MarkovModel."""
    markov = _Markov(model, sequences, device)
    scores = markov.place.empty((len(sequences),), markov.dtype)
    markov.run(_SCORE, [scores])
    return scores


@uncompiled
def hmm_decode(
    model: Sequence[Array], sequences: Sequence[Array], *, device: Device | int | None = None
) -> tuple[Array, list[Array]]:
    """For each sequence, the logarithm of its joint probability with its most probable states; and those states."""
    markov = _Markov(model, sequences, device)
    ends = markov.offsets.tolist()
    scores, paths = markov.place.empty((len(sequences),), markov.dtype), markov.place.empty((ends[-1],), INT32)
    markov.run(_DECODE, [scores, paths])
    return scores, [paths[ends[i] : ends[i + 1]] for i in range(len(sequences))]
