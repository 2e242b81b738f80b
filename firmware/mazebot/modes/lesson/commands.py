"""Carries out a lesson's commands. A `share` is a speed, as a fraction of the fastest."""

from math import cos, radians, sin

from mazebot.body import QUARTER, heading_of, wrap
from mazebot.control.motions import Line, Spin
from mazebot.errors import HardwareError, Stopped
from mazebot.modes.lesson.held_motion import HeldMotion
from mazebot.modes.lesson.intent import ALONG_A_LANE_RAD, Intent, askew, direction_of
from mazebot.modes.lesson.room import FARTHEST_MM, READINGS, Room
from mazebot.modes.lesson.way_back import WayBack
from mazebot.navigation import looks
from mazebot.navigation.moves import Moves
from mazebot.sensing.estimator import HEADING, X, Y

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mazebot.control.drive import Drive
    from mazebot.maze.outline import Outline

FULL_TURN_RAD_S = 4 * QUARTER  # slow enough that a program can watch heading() and stop in time
SLOWEST_MM_S = 10.0
KEEP_OFF_MM = 12.0  # between the body and what is ahead
FOR_EVER_MM = 30_000.0
FOR_EVER_RAD = 500.0
# A program that steers by its readings will notice any more than these.
NEAR_ENOUGH_MM = 0.5
NEAR_ENOUGH_RAD = radians(0.25)
SHORT_OF_A_WALL_MM = 15.0  # a move that ends no nearer than this to its goal has failed
NEAR_THE_MIDDLE = 0.23  # of a cell: from farther out, the beam would spill over a wall's end


class Commands:
    def __init__(self, outline: "Outline", drive: "Drive") -> None:
        self._drive = drive
        self._pose = pose = drive.pose
        self._limits = drive.limits
        self._outline = outline
        self._cell_mm = outline.cell_mm
        self._moves = Moves(drive, outline.start, outline.facing)
        self._keep_off_mm = drive.body.radius_mm + KEEP_OFF_MM
        self._ahead = Room(drive.senses.front)
        drive.watchers.append(self._ahead.update)
        self.intent = Intent(pose.x, pose.y, pose.heading, self._cell_mm)
        self.way_back = WayBack(outline, drive, self._keep_off_mm)
        self._held: "HeldMotion | None" = None  # of a move with no distance or angle
        self._free = (0, 0)  # its sign, and its quarters to the side or, for a turn, None
        self._aside = 0.0  # from the heading that is meant to the way that it goes
        self._glanced_at_mm = 0.0  # on the odometer; just set down, it needs no glance

    def drive(self, share: float, mm: float, quarters: int) -> None:
        """Go that far: ahead, or with `quarters` to the left."""
        self.stop()
        if not mm:
            return
        self._limber_up()
        self._aside = quarters * QUARTER
        self.intent.move(mm, self._aside)
        if abs(mm) >= self._cell_mm / 2:
            back_mm = abs(mm) - min(abs(mm), self._cell_mm)
            self.intent.keep_lane(-back_mm if mm > 0 else back_mm, self._aside)
        self._travel(share)
        self._square_up(share)

    def turn(self, share: float, degrees: float) -> None:
        """Turn that far to the left."""
        self.stop()
        if degrees:
            self._limber_up()
            angle = radians(degrees)
            self.intent.turn(angle)
            self._spin(share, angle + wrap(self._off_heading() - angle))
            self._settle()

    def cruise(self, share: float, quarters: int) -> None:
        """Set off, or carry on, and return."""
        sign = 1 if share > 0 else -1
        bearing = self.intent.meant[HEADING] + (quarters + 1 - sign) * QUARTER
        carries_on = share and self._held and self._free == (sign, quarters)
        if not carries_on:
            self.stop()
            if not share:
                return
            self._limber_up()
            self._aside = quarters * QUARTER
            self.intent.move(0.0, self._aside)
            self.intent.keep_lane(sign * self._cell_mm, self._aside)
        wheels = self._drive.wheels
        is_new = abs(self._pose.odometer_mm - self._glanced_at_mm) > self._cell_mm / 2
        if is_new and self._wants_glance(bearing, wheels.speed**2 / (2 * wheels.grip)):
            self._drive.stop()
            self._glance(bearing)
        elif not carries_on and abs(self._off_heading()) > ALONG_A_LANE_RAD / 3:
            self._face(1.0)
        if not (self._held and self._drive.motion):
            self._drive.mend_sensors()
            if sign < 0:
                self._look_behind(bearing, 8.0)  # not sooner: it should return at once
            self._held = self._straight(sign * FOR_EVER_MM)
            self._held.off_middle = lambda: self._past_middle_mm(bearing)
        self._let_run(self._held, abs(share) * self._limits.cruise, (sign, quarters))

    def whirl(self, share: float) -> None:
        """Begin to turn to the left, or carry on, and return."""
        sign = 1 if share > 0 else -1
        if not (share and self._held and self._free == (sign, None)):
            self.stop()
            if not share:
                return
            self._limber_up()
        if not (self._held and self._drive.motion):
            spin = Spin(self._limits, self._pose, sign * FOR_EVER_RAD)
            self._held = HeldMotion(spin, self._drive.clock)
        self._let_run(self._held, self._spin_mm_s(abs(share)), (sign, None))

    def stop(self) -> None:
        """End a move that had no distance or angle. It comes back by as much as braking took."""
        if not self._held:
            return
        moving, intent, self._held = self._drive.motion, self.intent, None
        if not moving:  # it ran out, and may still be braking
            self._drive.stop()
        if self._free[1] is None:
            intent.stopped_at(HEADING, wrap(self._pose.heading))
        else:
            bearing, gone_mm = self._bearing(), -self._left_mm()
            for axis, step in ((X, gone_mm * cos(bearing)), (Y, gone_mm * sin(bearing))):
                intent.stopped_at(axis, intent.meant[axis] + step)
        if moving:
            self._drive.stop()
            if self._free[1] is not None:
                self._close_in(self._limits.cruise)
            self._settle()
        self._square_up(1.0)

    def face_front(self) -> None:
        """Before a reading that a sidestep in progress would make false."""
        if self._aside:
            self.stop()

    def look(self) -> float:
        """Millimetres from the centre to what is ahead."""
        self.face_front()
        return self._measure()

    def _measure(self) -> float:
        ahead, drive = self._ahead, self._drive
        for _ in range(3):
            drive.mend_sensors()
            # A robot on the move cannot wait: it has the readings that it took on the way.
            enough = ahead.taken + (0 if drive.motion and ahead.is_ready() else READINGS)
            if drive.wait_until(lambda: ahead.taken >= enough, 1.0):  # noqa: B023
                return min(max(0.0, ahead.mm()), FARTHEST_MM)
        raise HardwareError("The front range sensor gives no readings. Check its wires.")

    def _limber_up(self) -> None:
        self._drive.review()
        if self._drive.learning and not self._drive.has_turned:
            self._drive.limber_up()
            self._settle()

    def _travel(self, share: float) -> None:
        """Go to the place that is meant, stopping on the way only for a glance."""
        speed, size, behind = (
            share * self._limits.cruise,
            self._cell_mm,
            self._bearing() + 2 * QUARTER,
        )
        self._face(share)
        while abs(self._left_mm()) > size / 2:
            sign = 1 if self._left_mm() > 0 else -1
            bearing = self._bearing() if sign > 0 else behind
            if self._wants_glance(bearing):
                self._glance(bearing)
            left_mm, leg_mm = abs(self._left_mm()), size - self._past_middle_mm(bearing)
            while leg_mm < min(left_mm, FOR_EVER_MM) and not self._wants_glance(bearing, leg_mm):
                leg_mm += size
            if sign < 0:
                self._look_behind(behind, min(left_mm, size))
                room_mm, doubtful = self.way_back.room(behind)
                if doubtful is not None and size <= room_mm < min(leg_mm, left_mm):
                    leg_mm = room_mm // size * size  # and there it looks again
            leg = self._straight(sign * (leg_mm if leg_mm < left_mm - size / 2 else left_mm))
            self._run(leg, speed)
            if leg.blocked:
                break
        self._look_behind(behind, -self._left_mm())
        self._close_in(speed)
        self._settle()
        if abs(self._left_mm()) > SHORT_OF_A_WALL_MM:
            raise Stopped(
                "Something is in the way, so the robot stopped %d cm short. Look with distance()"
                " before driving." % round(abs(self._left_mm()) / 10)
            )

    def _line(self, mm: float) -> Line:
        """Along the line to the place that is meant, from beside the robot."""
        meant, bearing, left_mm = self.intent.meant, self._bearing(), self._left_mm()
        x, y = meant[X] - left_mm * cos(bearing), meant[Y] - left_mm * sin(bearing)
        return Line(self._limits, x, y, bearing, mm)

    def _straight(self, mm: float, tolerance_mm: float = 0.0) -> HeldMotion:
        line, pose = self._line(mm), self._pose
        line.ramp.tolerance_mm = tolerance_mm or line.ramp.tolerance_mm
        held = HeldMotion(line, self._drive.clock)
        if mm > 0:
            # A wall that is too near to read is still on the map.
            room_mm, doubtful = self.way_back.room(self._bearing())
            is_near = doubtful is None and room_mm < KEEP_OFF_MM
            most_mm = pose.odometer_mm + (room_mm if is_near else FOR_EVER_MM)
            held.room_mm = lambda: min(
                self._ahead.mm() - self._keep_off_mm, most_mm - pose.odometer_mm
            )
        else:
            least_mm = pose.odometer_mm - self.way_back.room(self._bearing() + 2 * QUARTER)[0]
            held.room_mm = lambda: pose.odometer_mm - least_mm
        return held

    def _close_in(self, mm_s: float) -> None:
        tolerance_mm = max(NEAR_ENOUGH_MM, 1.5 * self._drive.body.mm_per_count[0])
        if abs(self._left_mm()) > tolerance_mm:
            self._run(self._straight(self._left_mm(), tolerance_mm), mm_s)

    def _square_up(self, share: float) -> None:
        """Turn back after going sideways."""
        if self._aside:
            self._aside = 0.0
            self._face(share)
            self._settle()

    def _face(self, share: float) -> None:
        self._spin(share, self._off_heading())

    def _settle(self) -> None:
        """The last degree, and a stand."""
        body = self._drive.body
        self._spin(
            1.0, self._off_heading(), max(NEAR_ENOUGH_RAD * body.lever_mm, body.mm_per_count[0] / 2)
        )
        self._drive.stop()

    def _spin(self, share: float, angle: float, tolerance_mm: float = 0.0) -> None:
        spin = Spin(self._limits, self._pose, angle)
        spin.ramp.tolerance_mm = tolerance_mm or spin.ramp.tolerance_mm
        self._run(HeldMotion(spin, self._drive.clock), self._spin_mm_s(share))

    def _wants_glance(self, bearing: float, ahead_mm: float = 0.0) -> bool:
        """Would it, once it is `ahead_mm` further on, be unsure of making the next cell?"""
        pose, size = self._pose, self._cell_mm
        if (
            self._drive.body.sees_sideways
            or not pose.corrects
            or abs(askew(bearing)) > ALONG_A_LANE_RAD
        ):
            return False
        x, y = self._next_middle(bearing, ahead_mm)
        off_mm = [
            self.intent.off_middle(mm + ahead_mm * f(bearing))
            for mm, f in ((pose.x, cos), (pose.y, sin))
        ]
        return (
            max(abs(off_mm[X]), abs(off_mm[Y])) < NEAR_THE_MIDDLE * size
            and self._outline.contains(int(x // size), int(y // size))
            and looks.could_miss(self._moves, (x, y), direction_of(bearing))
        )

    def _next_middle(self, bearing: float, ahead_mm: float = 0.0) -> "tuple[float, float]":
        """Of the cell after the one that is so far on."""
        mm, size = ahead_mm + self._cell_mm, self._cell_mm
        x, y = self._pose.x + mm * cos(bearing), self._pose.y + mm * sin(bearing)
        return self._moves.centre((x // size, y // size))

    def _glance(self, bearing: float) -> None:
        """It borrows the pilot's judgement of which wall to look at."""
        self._glanced_at_mm, self._moves.end = self._pose.odometer_mm, (self._pose.x, self._pose.y)
        looks.look_about(self._moves, self._next_middle(bearing), direction_of(bearing))
        self._face(1.0)

    def _look_behind(self, bearing: float, wanted_mm: float) -> None:
        """Turn round for a look, unless that much of the way is known already."""
        room_mm, doubtful = self.way_back.room(bearing)
        if room_mm < wanted_mm and doubtful is not None:
            self._drive.stop()
            self._spin(1.0, wrap(heading_of(doubtful) - self._pose.heading))
            self.way_back.saw(doubtful, self._measure())
            self._face(1.0)

    def _run(self, held: HeldMotion, mm_s: float) -> None:
        """A wheel that is held ends the run by itself, and the time limit ends any other."""
        drive = self._drive
        drive.mend_sensors()
        held.limit = max(mm_s, SLOWEST_MM_S)
        drive.start(held)
        drive.wait_until(lambda: not drive.motion, drive.guard.seconds_left + 1)

    def _let_run(self, held: HeldMotion, mm_s: float, kind: tuple) -> None:
        held.limit = max(mm_s, SLOWEST_MM_S)
        held.renew()
        self._drive.start(held)
        self._free = kind

    def _bearing(self) -> float:
        return self.intent.meant[HEADING] + self._aside

    def _left_mm(self) -> float:
        """To the place that is meant, along the way that it goes."""
        (x, y, _), bearing = self.intent.meant, self._bearing()
        return (x - self._pose.x) * cos(bearing) + (y - self._pose.y) * sin(bearing)

    def _past_middle_mm(self, bearing: float) -> float:
        direction = direction_of(bearing)
        off_mm = self.intent.off_middle(self._pose.x if direction & 1 else self._pose.y)
        return off_mm if direction < 2 else -off_mm

    def _off_heading(self) -> float:
        return wrap(self._bearing() - self._pose.heading)

    def _spin_mm_s(self, share: float) -> float:
        return share * min(FULL_TURN_RAD_S * self._drive.body.lever_mm, self._limits.spin_mm_s)
