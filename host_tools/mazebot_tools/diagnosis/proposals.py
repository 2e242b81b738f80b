"""Picks the places from which the smoother begins, from what the filters found."""

import numpy as np

from mazebot_tools.diagnosis.hypotheses import USUAL_MISTAKES
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.smoothing import Guess
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import CELL, GYRO, SKEW, TRACK, WHEEL
from mazebot_tools.diagnosis.verdicts import Verdict

MOST, OF_A_KIND = 12, 3
# How far behind the best a filter's track may be. It is often wrong by the first.
BEHIND_IF_SUSPICIOUS, BEHIND = 50.0, 10.0
CELL_RATIOS = (-0.3, -0.17, 0.17, 0.3, 0.45)  # as logarithms


def proposals(tracker: Tracker, found: list[Verdict], suspicious: bool) -> list[Guess]:
    """The sound robot first. `found` has a verdict for each of the tracks."""
    tracks, base = tracker.tracks, tracker.hypotheses[0]
    rows = sorted(range(len(found)), key=lambda row: -found[row].log_odds)
    least = found[rows[0]].log_odds - (BEHIND_IF_SUSPICIOUS if suspicious else BEHIND)
    chosen = [next(row for row in rows if tracks.hypothesis[row] == 0)]
    for row in rows:
        each = found[row]
        kin = [found[n] for n in chosen if found[n].hypothesis.kind == each.hypothesis.kind]
        is_wanted = each.hypothesis is not base and each.log_odds > least and len(kin) < OF_A_KIND
        if is_wanted and not any(_are_alike(each, other) for other in kin):
            chosen.append(row)
    guesses = [
        Guess(
            tracker.hypotheses[tracks.hypothesis[row]],
            tracks.state[row],
            tracks.wirings[row],
            tracks.starts[row, :2],
            *tracker.path_of(row),
            tracks.chances[row],
        )
        for row in chosen[:MOST]
    ]
    named = {each.name: each for each in tracker.hypotheses}
    # A filter may mistake its first walls and make up for that with a skid.
    blind = guesses[0]._replace(
        state=tracker.priors[:, 0], poses=None, chances=tracker.wall_chances
    )
    if len(guesses) > 1:
        guesses.append(blind)
    # A filter that began with the wrong cell takes each wall for another, and cannot recover.
    for ratio in CELL_RATIOS if suspicious else ():
        state = tracker.priors[:, 0].copy()
        state[CELL] = ratio
        guesses.append(blind._replace(hypothesis=named["cell-size"], state=state))
    # A turn cannot tell larger wheels from a narrower track, so each proposes the other.
    for name, other, index in (("wheel-size", "track", WHEEL), ("track", "wheel-size", TRACK)):
        if guess := next((each for each in guesses if each.hypothesis.name == name), None):
            state = guess.state.copy()
            state[[WHEEL, TRACK]] -= state[index]
            guesses.append(_with_state(guess, state)._replace(hypothesis=named[other]))
    return guesses


def beside(winner: Guess, own: Guess) -> Guess:
    """With the winner's walls, path and sensors, as far as its own hypothesis allows."""
    ours, theirs = own.hypothesis, winner.hypothesis
    if (ours.start, ours.encoders, ours.ways) != (theirs.start, theirs.encoders, theirs.ways):
        return own
    state, kept = winner.state.copy(), [WHEEL, SKEW, TRACK, GYRO, *ours.figures, *theirs.figures]
    state[kept] = own.state[kept]
    return _with_state(winner, state)._replace(hypothesis=ours, wiring=own.wiring)


def _with_state(guess: Guess, state: Array) -> Guess:
    """With the same turns, and the distances that those wheels would have rolled."""
    assert guess.poses is not None
    poses = guess.poses.copy()
    poses[:, :2] += (poses - poses[0])[:, :2] * np.expm1(state[WHEEL] - guess.state[WHEEL])
    return guess._replace(state=state, poses=poses)


def _are_alike(one: Verdict, other: Verdict) -> bool:
    if one.hypothesis.name not in USUAL_MISTAKES:
        return one.hypothesis is other.hypothesis
    index = min(one.hypothesis.figures)
    return abs(one.state[index] - other.state[index]) < USUAL_MISTAKES[one.hypothesis.name] / 3
