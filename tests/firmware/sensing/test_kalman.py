"""The whole-number Kalman filter against the textbook's, in floats."""

from math import sqrt
from random import Random

from pytest import approx

from mazebot.sensing.kalman import Kalman

SIGMAS = (9.0, 0.06, 0.0002, 20.0)
LIMITS = (128.0, 0.5, 0.0004, 32.0)


class Textbook:
    def __init__(self):
        self.values = [0.0] * 4
        self.table = [[SIGMAS[i] ** 2 * (i == j) for j in range(4)] for i in range(4)]

    def add(self, target, source, factor):
        for other in range(4):
            self.table[target][other] += factor * self.table[source][other]
        for row in self.table:
            row[target] += factor * row[source]

    def measure(self, terms, innovation, noise):
        shared = [sum(row[unknown] * slope for unknown, slope in terms) for row in self.table]
        variance = sum(shared[unknown] * slope for unknown, slope in terms) + noise**2
        for i in range(4):
            self.values[i] += shared[i] * innovation / variance
            for j in range(4):
                self.table[i][j] -= shared[i] * shared[j] / variance


def measure(errors, terms, innovation, noise):
    errors.update(innovation, errors.predict(*zip(*terms, strict=True)) + noise**2)


def test_it_agrees_with_the_textbook_over_a_long_drive():
    whole, plain, random = Kalman(SIGMAS, LIMITS, 0.05), Textbook(), Random(0)
    for _ in range(300):
        mm = random.uniform(-40, 40)
        for each in (whole, plain):
            each.add(0, 1, mm)
            each.add(1, 2, mm)
        whole.grow(1, 0.0001)
        plain.table[1][1] += 0.0001
        terms = [(0, random.choice((-1.1, 1.0))), (1, random.uniform(-60, 60)), (3, 1.0)]
        innovation = random.gauss(0, 4)
        measure(whole, terms, innovation, 4.0)
        plain.measure(terms, innovation, 4.0)
        for unknown in range(4):
            sigma = sqrt(plain.table[unknown][unknown])
            assert whole.sigma(unknown) == approx(sigma, rel=0.1)
            assert whole.take(unknown) == approx(plain.values[unknown], abs=0.1 * sigma)
        plain.values = [0.0] * 4


def test_a_variance_stops_growing_at_its_limit():
    errors = Kalman(SIGMAS, LIMITS, 0.05)
    for _ in range(2000):
        errors.add(0, 1, 40.0)
        errors.grow(0, 1.0)
        errors.grow(1, 0.001)
    assert 100 < errors.sigma(0) <= LIMITS[0]
    measure(errors, [(0, 1.0)], 50.0, 4.0)
    assert errors.value(0) == approx(50, abs=1)


def test_an_unknown_that_is_reset_starts_afresh():
    errors = Kalman(SIGMAS, LIMITS, 0.05)
    measure(errors, [(0, 1.0), (3, 1.0)], 10.0, 2.0)
    errors.reset(3, 0.0, 5.0)
    assert (errors.value(3), errors.sigma(3)) == approx((0, 5), abs=0.01)
    assert errors.predict((0, 3), (1.0, 1.0)) == approx(errors.sigma(0) ** 2 + 25, rel=0.01)
