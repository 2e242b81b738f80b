"""Speed control for the wheels: feed-forward from the motor model, and feedback on top.

A motor's speed follows its voltage with a lag. An observer runs that model beside the real motor,
and nudges it with the encoder. That gives a speed that is neither late nor grainy, and a `load`:
how much faster the motor runs than the model says. Cancelling the load does an integrator's job,
but cannot wind up.

The kernels run in whole numbers under viper.
"""

from array import array

from mazebot.compiler import const, micropython, ptr32

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    from mazebot.body import Body
    from mazebot.hal import Hardware

# Speeds are in tenths of a mm/s, times in tenths of a ms, accelerations in mm/s², and voltages
# in mV. `state` holds these numbers for the body ...
_FORWARD = const(0)  # the speed that is wanted, and its rate of change
_PUSH = const(1)
_SWING = const(2)  # the same for turning, measured at the wheels
_TWIST = const(3)
_LAG = const(4)
_SPIN_LAG = const(5)
_SPEEDS = const(6)  # what was measured, summed over the wheels
_SWINGS = const(7)
_AHEAD = const(8)  # in the last tick, in 256ths of a micrometre
_AROUND = const(9)
FIRST_WHEEL = const(10)
# ... and then these for each wheel. Those that a subclass needs are public.
_TURNS = const(0)  # 1 if it rolls forward in a left turn, or -1
PER_COUNT = const(1)  # in 256ths of a micrometre
_GAIN = const(2)  # mm/s for each volt
_FORWARD_MV = const(3)  # what friction takes
_BACKWARD_MV = const(4)
ASIDE = const(5)  # a speed and an acceleration that are wanted of this wheel alone
ASIDE_PUSH = const(6)
MOVED = const(7)  # counts, in the last tick
_ERROR = const(8)  # micrometres by which the encoder is ahead of the model
SPEED = const(9)
LOAD = const(10)
_EFFORT = const(11)  # the speed at which the present voltage settles
_WAY = const(12)  # 1 or -1
_ASKED = const(13)  # an acceleration, and then a voltage
_MV = const(14)
_OWED = const(15)  # micrometres that it should have rolled since its last count
_EXCESS = const(16)  # for how long it has taken more volts than any sound motor would
_MV_BEFORE = const(17)
_KICK = const(18)  # mV, to break it free
_SMOOTH = const(19)  # speed, way and volts: each as it is, smoothed once, and smoothed twice
WHEEL_SIZE = const(28)

_OBSERVER_TIME = const(222)  # any shorter, and single counts shake the motors
_LONGEST_STEP = const(4000)
_WILDEST_SPEED = const(60_000)
# Per second, on top of the motor's own damping. It must stay well below the control rate.
_SPEED_GAIN = const(21)
_MOST_SPEED_GAIN = const(40)
_TURNING = const(200)
_ROLLING = const(500)
_EXCESS_TIME = const(400)


class Wheels:
    least_mv = 250  # that feedback may always use

    def __init__(self, hardware: "Hardware", body: "Body") -> None:
        self.count = count = len(hardware.motors)
        self.powered = False
        self.speed = self.rate = 0.0  # of the body, in mm/s and rad/s
        self.ahead_mm = self.turn = 0.0  # in the last tick
        self.faulty = -1  # the wheel that does what no sound one could
        self.grip = int(body.grip_mm_s2)  # the most that a tyre is asked for, in mm/s²
        self.supply_mv = int(1000 * body.full_volts)
        self.counts = array("i", [encoder.count() for encoder in hardware.encoders])
        self.duties = array("i", bytes(4 * count))  # in thousandths
        self.state = state = array("i", bytes(4 * (FIRST_WHEEL + count * WHEEL_SIZE)))
        self.accel_noise = 450 * body.mm_per_count[0]  # what single counts leave in `smoothed`
        self._motors = hardware.motors
        self._encoders = hardware.encoders
        self._locked = False
        self._body = body
        self._lever = int(body.lever_mm)
        self._own_gain: int = body.gains.get("wheel_speed_per_s", 0)
        for wheel in range(count):
            at = FIRST_WHEEL + wheel * WHEEL_SIZE
            state[at + _TURNS] = 1 if wheel & 1 else -1
            state[at + PER_COUNT] = round(256_000 * body.mm_per_count[wheel])
            state[at + _WAY] = 1
            self.tune(wheel, body.mm_s_per_volt[wheel], body.lag_s, body.spin_lag_s)

    def tune(self, wheel: int, gain: float, lag_s: float, spin_lag_s: float) -> None:
        """Go by these, and the body's friction. The load takes up the change, without a bump."""
        state, at, body = self.state, FIRST_WHEEL + wheel * WHEEL_SIZE, self._body
        state[_LAG], state[_SPIN_LAG] = int(lag_s * 10_000), int(spin_lag_s * 10_000)
        state[at + _GAIN] = round(gain)
        state[at + _FORWARD_MV] = int(body.forward_volts[wheel] * 1000)
        state[at + _BACKWARD_MV] = -int(body.backward_volts[wheel] * 1000)
        if self.powered:
            state[at + LOAD] += state[at + _EFFORT] - self._effort(at)
            state[at + _EFFORT] = self._effort(at)

    def measure(self, dt_us: int) -> None:
        """Read the encoders."""
        state, lever_mm, share = self.state, self._body.lever_mm, 0.1 / self.count
        dt = self._observe(dt_us // 100, self.powered)
        self.faulty = self._find_fault(dt, self.supply_mv) if self.powered else -1
        self.speed, self.rate = state[_SPEEDS] * share, state[_SWINGS] * share / lever_mm
        share /= 25_600
        self.ahead_mm, self.turn = state[_AHEAD] * share, state[_AROUND] * share / lever_mm

    def command(self, forward: float, turn: float, push: float = 0.0, twist: float = 0.0) -> None:
        """Aim for these mm/s and rad/s, which are changing at the rates `push` and `twist`."""
        state, lever_mm = self.state, self._body.lever_mm
        state[_FORWARD], state[_SWING] = int(forward * 10), int(turn * lever_mm * 10)
        state[_PUSH], state[_TWIST] = int(push), int(twist * lever_mm)
        self._choose_volts(self.grip, self.supply_mv)
        self._drive()

    def apply(self, volts: "Sequence[float]") -> None:
        """Drive each motor blind."""
        state, most = self.state, self.supply_mv
        for wheel, each in enumerate(volts):
            at = FIRST_WHEEL + wheel * WHEEL_SIZE
            state[at + _KICK] = 0
            state[at + _MV] = max(-most, min(int(each * 1000), most))
            state[at + _WAY] = 1 if (state[at + SPEED] or each) > 0 else -1
            state[at + _EFFORT] = self._effort(at)
        self._drive()

    def lock(self) -> None:
        """Brake, and refuse all commands from now on, even one that is already under way."""
        self._locked = True
        for motor in self._motors if self.powered else ():
            motor.drive(0.0)

    def release(self) -> None:
        failure = None
        for wheel, motor in enumerate(self._motors):
            try:
                motor.off()
            except Exception as error:  # an owner's driver may fail, and the others must still stop
                failure = error
            self.duties[wheel] = 0
            for field in range(_ERROR, WHEEL_SIZE):
                if field not in (LOAD, _WAY):
                    self.state[FIRST_WHEEL + wheel * WHEEL_SIZE + field] = 0
        self.powered = False
        self.speed = self.rate = 0.0
        if failure:
            raise failure

    def fastest_mm_s(self) -> float:
        return abs(self.speed) + abs(self.rate) * self._body.lever_mm

    def smoothed(self, wheel: int) -> "tuple[float, float, float, float]":
        """Its speed, acceleration, way (-1 to 1) and volts, all smoothed alike."""
        state, at = self.state, FIRST_WHEEL + wheel * WHEEL_SIZE + _SMOOTH
        accel = (state[at + 1] - state[at + 2]) * 1000 / _OBSERVER_TIME
        return state[at + 2] / 10, accel, state[at + 5] / 4096, state[at + 8] / 1000

    def _effort(self, at: int) -> int:
        state = self.state
        friction = state[at + (_FORWARD_MV if state[at + _WAY] > 0 else _BACKWARD_MV)]
        friction += state[at + _WAY] * state[at + _KICK]
        return (state[at + _MV] - friction) * state[at + _GAIN] // 100

    def _drive(self) -> None:
        self.powered, at = True, FIRST_WHEEL + _MV
        for wheel in range(self.count):
            self.duties[wheel] = duty = self.state[at] * 1000 // self.supply_mv
            if not self._locked:
                self._motors[wheel].drive(duty * 0.001)
            at += WHEEL_SIZE

    @micropython.viper
    def _observe(self, dt: int, powered: bool) -> int:
        """A critically damped alpha-beta-gamma filter, which is stable for any time step.

        It returns the step that it took.
        """
        state = ptr32(self.state)
        counts = ptr32(self.counts)
        wheels = int(self.count)
        if dt > _LONGEST_STEP:
            dt = _LONGEST_STEP
        keep = (_OBSERVER_TIME << 12) // (_OBSERVER_TIME + dt)  # these four are in 4096ths
        fade = 4096 - keep
        speed_share = (fade * fade >> 12) * 3 * (4096 + keep) >> 13
        load_share = (fade * fade >> 12) * fade >> 12
        lag = state[_LAG]
        # The part of the motors' pull that turns the body has a lag of its own.
        spin = 0
        for at in range(FIRST_WHEEL, FIRST_WHEEL + wheels * WHEEL_SIZE, WHEEL_SIZE):
            spin += (state[at + _EFFORT] + state[at + LOAD] - state[at + SPEED]) * state[
                at + _TURNS
            ]
        spin = spin // wheels * dt
        spin = spin // (state[_SPIN_LAG] + (dt >> 1)) - spin // (lag + (dt >> 1))

        ahead = around = speeds = swings = 0
        at = FIRST_WHEEL
        for wheel in range(wheels):
            count = int(self._encoders[wheel].count())
            state[at + MOVED] = count - counts[wheel]
            counts[wheel] = count
            moved = state[at + MOVED] * state[at + PER_COUNT]
            turns = state[at + _TURNS]
            ahead += moved
            around += moved * turns
            if powered:
                speed = state[at + SPEED]
                change = (state[at + _EFFORT] + state[at + LOAD] - speed) * dt // (lag + (dt >> 1))
                change += spin * turns
                error = state[at + _ERROR] + (moved >> 8) - (speed + (change >> 1)) * dt // 100
                too_fast = error * 100 // dt
                if too_fast > _WILDEST_SPEED or too_fast < 0 - _WILDEST_SPEED:
                    too_fast = error = 0
                state[at + _ERROR] = ((error * keep >> 12) * keep >> 12) * keep >> 12
                speed += change + (too_fast * speed_share >> 12)
                state[at + SPEED] = speed
                load = state[at + LOAD] + (too_fast * load_share + 2048 >> 12) * lag // dt
                if load < _WILDEST_SPEED and load > 0 - _WILDEST_SPEED:  # or it would overflow
                    state[at + LOAD] = load
                speeds += speed
                swings += speed * turns

                # A wheel that sticks is pushed harder at 20 V/s. That is no part of the load, since
                # static friction is gone as soon as the wheel moves.
                state[at + _OWED] += (state[_FORWARD] + state[_SWING] * turns) * dt // 100
                if moved:
                    state[at + _OWED] = 0
                    state[at + _KICK] >>= 1
                if state[at + _OWED] * state[at + _WAY] > state[at + PER_COUNT] >> 7:
                    state[at + _KICK] += 2 * dt
            at += WHEEL_SIZE
        state[_AHEAD] = ahead
        state[_AROUND] = around
        state[_SPEEDS] = speeds
        state[_SWINGS] = swings
        return dt

    @micropython.viper
    def _find_fault(self, dt: int, supply: int) -> int:
        """Smooth each wheel's signals alike, and compare them. It returns a faulty wheel, or -1."""
        state = ptr32(self.state)
        fade = 4096 - (_OBSERVER_TIME << 12) // (_OBSERVER_TIME + dt)
        faulty = -1
        for wheel in range(int(self.count)):
            at = FIRST_WHEEL + wheel * WHEEL_SIZE
            smooth = at + _SMOOTH
            moved = state[at + MOVED] * state[at + PER_COUNT]
            state[smooth] = (moved >> 8) * 100 // dt
            state[smooth + 3] = 4096 if moved > 0 else -4096 if moved else 0
            # The motors are set about half way from one reading of the encoders to the next.
            state[smooth + 6] = state[at + _MV] + state[at + _MV_BEFORE] >> 1
            state[at + _MV_BEFORE] = state[at + _MV]
            for signal in range(smooth, smooth + 9, 3):
                state[signal + 1] += (state[signal] - state[signal + 1]) * fade >> 12
                state[signal + 2] += (state[signal + 1] - state[signal + 2]) * fade >> 12

            # The feeblest sound motor has two fifths of the gain, a lag of 0.6 s, and friction
            # that takes half the supply, unless it is braking. What is left is the residual.
            way = 1 if state[smooth + 8] > 0 else -1
            speed = state[smooth + 2] * way
            change = (state[smooth + 1] - state[smooth + 2]) * way
            speed = speed * (250 if speed > 0 else 50) + (change * 6800 if change > 0 else 0)
            friction = supply >> (3 if state[smooth + 2] * way < 0 - _ROLLING else 1)
            if state[smooth + 8] * way - speed // state[at + _GAIN] < friction:
                state[at + _EXCESS] = 0
            else:  # one long pause must not count as several ticks in a row
                state[at + _EXCESS] += dt if dt < 150 else 150
            if state[at + _EXCESS] > _EXCESS_TIME:
                faulty = wheel
        return faulty

    @micropython.viper
    def _choose_volts(self, grip: int, supply: int) -> int:
        state = ptr32(self.state)
        wheels = int(self.count)
        end = FIRST_WHEEL + wheels * WHEEL_SIZE
        gain = _SPEED_GAIN + 10_000 // state[_LAG]
        if gain > _MOST_SPEED_GAIN:
            gain = _MOST_SPEED_GAIN
        if int(self._own_gain):
            gain = int(self._own_gain)
        most = total = twist = 0
        for at in range(FIRST_WHEEL, end, WHEEL_SIZE):
            turns = state[at + _TURNS]
            target = state[_FORWARD] + state[_SWING] * turns + state[at + ASIDE]
            # Friction changes sides only as the wheel does. Any sooner, and a quick motor skids.
            if target * state[at + _WAY] < 0 and state[at + SPEED] * state[at + _WAY] < _TURNING:
                state[at + _WAY] = 0 - state[at + _WAY]
                state[at + LOAD] = 0 - state[at + LOAD]  # a weak motor is as weak the other way
                state[at + _KICK] = 0
            asked = state[_PUSH] + state[_TWIST] * turns + state[at + ASIDE_PUSH]
            asked += (target - state[at + SPEED]) * gain // 10
            state[at + _ASKED] = asked
            total += asked
            twist += asked * turns
            if asked < 0:
                asked = 0 - asked
            if asked > most:
                most = asked

        # A skid is invisible to the encoders, so never ask for one. Speeding up costs more grip,
        # as it tips weight onto the rear skid, and a curve takes up to a fifth.
        if total > 0:
            most += total * 3 // (10 * wheels)
        curve = state[_SPEEDS] // (10 * wheels) * state[_SWINGS] // (10 * wheels * int(self._lever))
        if curve > grip or curve < 0 - grip:  # a wild count must not overflow the square
            curve = grip
        curve = (curve >> 3) * (curve >> 3) * 32 // grip
        grip -= curve if 5 * curve < grip else grip // 5
        # On a quick motor that could leave too few volts to make up for an error in its friction.
        least = int(self.least_mv) * state[FIRST_WHEEL + _GAIN] * 10 // state[_LAG]
        if grip < least:
            grip = least
        share = (grip << 10) // most if most > grip else 1024
        twist = (twist * share >> 10) // wheels * (state[_SPIN_LAG] - state[_LAG])

        highest = 0 - (1 << 20)
        lowest = 1 << 20
        for at in range(FIRST_WHEEL, end, WHEEL_SIZE):
            effort = (state[at + _ASKED] * share >> 10) * state[_LAG] + twist * state[at + _TURNS]
            effort = effort // 1000 + state[at + SPEED] - state[at + LOAD]
            asked = effort * 100 // state[at + _GAIN] + state[at + _WAY] * state[at + _KICK]
            asked += state[at + _FORWARD_MV] if state[at + _WAY] > 0 else state[at + _BACKWARD_MV]
            state[at + _EFFORT] = effort
            state[at + _ASKED] = asked
            if asked > highest:
                highest = asked
            if asked < lowest:
                lowest = asked

        # Short of voltage, slow all wheels alike: that keeps the heading.
        excess = 0
        if highest - lowest > 2 * supply:
            excess = (highest + lowest) >> 1
        elif highest > supply:
            excess = highest - supply
        elif lowest < 0 - supply:
            excess = lowest + supply
        for at in range(FIRST_WHEEL, end, WHEEL_SIZE):
            mv = state[at + _ASKED] - excess
            if mv > supply:
                mv = supply
            elif mv < 0 - supply:
                mv = 0 - supply
            state[at + _MV] = mv
            state[at + _EFFORT] += (mv - state[at + _ASKED]) * state[at + _GAIN] // 100
        return excess
