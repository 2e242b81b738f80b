"""Chooses between hypotheses: the filters propose, and the smoother judges the likeliest."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import log, pi
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from mazebot_tools.diagnosis.course import Course, thinned, until
from mazebot_tools.diagnosis.hypotheses import FAULT, USUAL_MISTAKES
from mazebot_tools.diagnosis.optics import optics_of
from mazebot_tools.diagnosis.proposals import beside, proposals
from mazebot_tools.diagnosis.recording import Array
from mazebot_tools.diagnosis.smoothing import Guess, Smoother
from mazebot_tools.diagnosis.tracking import Tracker
from mazebot_tools.diagnosis.tracks import Hypothesis, priors_of
from mazebot_tools.diagnosis.verdicts import Verdict, best_of_each_kind, centred, verdict_on


class Round(NamedTuple):
    readings: int
    doubts: tuple[float, ...]  # how unsure of the path each step is


HEAT = Round(90, (1, 0.7, 0.5, 0.3))
FINAL = Round(360, (0.4, 0.2, 0.1, 0, 0, 0))
AFRESH = Round(360, (0.7, *FINAL.doubts))
REMATCH = Round(360, (0.3, 0.15, 0, 0, 0))
FINALISTS, RIVALS = 5, 3
BEATEN = 30.0  # a fit whose evidence is this far behind the best of its heat is given up
LEAST_READINGS = 40  # before a skid, for them to be judged alone

Judge = Callable[[Hypothesis, float, Array], Verdict]


class Fit(NamedTuple):
    verdict: Verdict
    guess: Guess

    @property
    def stands(self) -> bool:
        """Its figure has not come back to a sound one's."""
        return self.verdict.hypothesis is self.guess.hypothesis


# The matrices are small, and on a busy computer BLAS's threads only wait for one another.
@threadpool_limits.wrap(limits=1)
def weigh(
    tracker: Tracker,
    course: Course,
    suspicious: bool,
    more_evidence: Callable[[Array], float] = lambda state: 0.0,
) -> list[Verdict]:
    """The likeliest first. `tracker` has followed `course`.

    If `suspicious`, something is known to be wrong, so it searches where the filters saw nothing.
    """

    def judge(hypothesis: Hypothesis, evidence: float, state: Array) -> Verdict:
        return verdict_on(tracker, hypothesis, evidence + more_evidence(state), state)

    tracks = tracker.tracks
    hypotheses = [tracker.hypotheses[index] for index in tracks.hypothesis]
    found = list(map(judge, hypotheses, tracks.evidence.tolist(), tracks.state))
    has_cones = all(optics_of(mount["chip"]).field_deg for mount in course.figures.mounts)
    guesses = proposals(tracker, found, suspicious) if has_cones and len(course.mm) > 2 else []
    if len(guesses) < 2:
        return [centred(best, found) for best in best_of_each_kind(found)]

    fits = _tournament(partial(_fit, tracker, judge, course), guesses)
    # If even the best fits have a skid, it did skid or hit a wall. What follows only misleads.
    skid_s = max(each.guess.skid_s for each in fits[:3])
    if skid_s < course.times_s[-1] and len((before := until(course, skid_s)).mm) >= LEAST_READINGS:
        guesses = [guess._replace(poses=None) for guess in guesses]
        guesses += _leaders(fits, tracker.hypotheses[0])  # with the walls that they have found
        fits = _tournament(partial(_fit, tracker, judge, before), guesses)
    return best_of_each_kind([each.verdict for each in fits if each.stands])


def _tournament(fit: Callable[[Round, Guess], Fit], guesses: list[Guess]) -> list[Fit]:
    """The best first. The first guess is the sound robot, and one of the fits will be too."""
    heats = _best_first([fit(HEAT, guess) for guess in guesses])
    counts, finalists = Counter(), []
    for verdict, guess in heats:
        counts[guess.hypothesis.kind] += 1
        if counts[guess.hypothesis.kind] <= 2 and verdict.log_odds > heats[0][0].log_odds - BEATEN:
            finalists.append(guess)
    fits = _best_first([fit(FINAL, guess) for guess in finalists[:FINALISTS]])
    # A filter's mistakes can live on as skids, so the best begins again from dead reckoning.
    fits = _best_first([*fits, fit(AFRESH, fits[0].guess._replace(poses=None))])

    # The winner may only have found the walls better, so its rivals get to start from those.
    winner, base = fits[0].guess, guesses[0].hypothesis
    sound = next(guess for _, guess in fits + heats if guess.hypothesis is base)
    if fits[0].verdict.hypothesis is base:  # its figure may have come back to a sound one's
        winner = sound = winner._replace(hypothesis=base)
    rivals = _leaders(fits, base)
    if rivals or fits[0].guess.hypothesis is not base:
        fits = _best_first(fits + [fit(REMATCH, beside(winner, own)) for own in [sound, *rivals]])
    # A rival that wins its rematch may in turn only have found them better.
    if (champion := fits[0].guess).hypothesis.kind != winner.hypothesis.kind:
        beaten = [sound] if winner is sound else [sound, winner]
        fits += [fit(REMATCH, beside(champion, own)) for own in beaten]
    return _best_first(fits)


def _leaders(fits: list[Fit], sound: Hypothesis) -> list[Guess]:
    """The best guess of each of the best few kinds of fault."""
    best: dict[tuple, Guess] = {}
    for each in fits:
        if each.stands and each.guess.hypothesis is not sound:
            best.setdefault(each.guess.hypothesis.kind, each.guess)
    return list(best.values())[:RIVALS]


def _best_first(fits: list[Fit]) -> list[Fit]:
    return sorted(fits, key=lambda each: -each.verdict.log_odds)


def _fit(tracker: Tracker, judge: Judge, course: Course, effort: Round, guess: Guess) -> Fit:
    hypothesis, doubts = guess.hypothesis, effort.doubts
    priors = priors_of(hypothesis, course.figures, tracker.outline)
    usual = USUAL_MISTAKES.get(hypothesis.name)
    wrong = list(hypothesis.figures)
    if usual:  # it is fitted with a prior that pulls it nowhere, which is then made up for
        priors[wrong, 0], priors[wrong, 1] = guess.state[wrong], usual
    course = thinned(course, effort.readings)
    smoother = Smoother(course, tracker.outline, guess, priors, tracker.wall_chances)
    steps = [smoother.improve(doubt) for doubt in doubts]
    guess, evidence = max(steps[doubts.index(min(doubts)) :], key=lambda step: step[1])
    log_prior = hypothesis.log_prior
    if usual:
        mistakes = (guess.state - tracker.priors[:, 0])[wrong] / usual
        log_prior = FAULT + sum(log((2 / pi) ** 0.5 / (1 + each**2)) for each in mistakes)
    return Fit(judge(hypothesis, evidence + log_prior, guess.state), guess)
