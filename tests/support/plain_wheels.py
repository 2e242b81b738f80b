"""The law of `mazebot.control.wheels` in plain floats: mm, seconds and volts."""

OBSERVER_S = 0.0222
SPEED_GAIN, MOST_SPEED_GAIN = 21, 40


class PlainWheel:
    def __init__(self, gain, lag_s, friction_volts):
        self.gain, self.lag_s, self.friction_volts = gain, lag_s, friction_volts
        self.speed = self.load = self.error_mm = self.effort = self.owed_mm = self.kick_volts = 0.0
        self.way = 1

    def observe(self, moved_mm, dt):
        """Run the motor's model for a tick, and nudge it by what the encoder counted."""
        change = (self.effort + self.load - self.speed) * dt / (self.lag_s + dt / 2)
        surprise = self.error_mm + moved_mm - (self.speed + change / 2) * dt
        keep = OBSERVER_S / (OBSERVER_S + dt)
        fade = 1 - keep
        self.error_mm = surprise * keep**3
        self.speed += change + surprise / dt * 1.5 * fade**2 * (1 + keep)
        self.load += surprise / dt * fade**3 * self.lag_s / dt

    def push_if_stuck(self, moved_mm, target, mm_per_count, dt):
        self.owed_mm = 0.0 if moved_mm else self.owed_mm + target * dt
        if moved_mm:
            self.kick_volts /= 2
        if self.owed_mm * self.way > 2 * mm_per_count:
            self.kick_volts += 20 * dt

    def wanted_accel(self, target, accel):
        if target * self.way < 0 and self.speed * self.way < 20:
            self.way, self.load, self.kick_volts = -self.way, -self.load, 0.0
        gain = min(SPEED_GAIN + int(1 / self.lag_s), MOST_SPEED_GAIN)
        return accel + gain * (target - self.speed)

    def volts_for(self, accel):
        self.effort = self.speed + self.lag_s * accel - self.load
        return self.effort / self.gain + self.way * (self.friction_volts + self.kick_volts)


def choose_volts(wheels, targets, accels, sideways_accel, grip, supply):
    asked = [wheel.wanted_accel(*aim) for wheel, *aim in zip(wheels, targets, accels, strict=True)]
    # Never ask for a skid. Speeding up costs more grip, and a curve takes up to a fifth.
    most = max(map(abs, asked)) + 0.3 * max(0, sum(asked) / len(asked))
    spare = grip - min(sideways_accel**2 / (2 * grip), grip / 5)
    share = spare / max(most, spare)
    wanted = [wheel.volts_for(accel * share) for wheel, accel in zip(wheels, asked, strict=True)]

    # Short of voltage, slow all wheels alike.
    if max(wanted) - min(wanted) > 2 * supply:
        excess = (max(wanted) + min(wanted)) / 2
    else:
        excess = max(0, max(wanted) - supply) + min(0, min(wanted) + supply)
    given = [max(-supply, min(volts - excess, supply)) for volts in wanted]
    for wheel, volts, wanted_volts in zip(wheels, given, wanted, strict=True):
        wheel.effort += (volts - wanted_volts) * wheel.gain
    return given
