"""One robot in one maze: motors go in, sensor readings come out, and time passes."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from math import ceil, cos, degrees, exp, floor, inf, pi, radians, sin, sqrt, tau
from random import Random

from mazebot.hal import SIDE_NAMES
from mazebot.maze.flood import shortest_route
from mazebot_sim.errors import InputError, NotInstalled
from mazebot_sim.mazes import Maze
from mazebot_sim.stand_ins.loading import Parts, load_parts
from mazebot_sim.world.build import Build
from mazebot_sim.world.chassis import Chassis
from mazebot_sim.world.drivetrain import Drivetrain
from mazebot_sim.world.engine import Engine
from mazebot_sim.world.faults import Faults, check_faults
from mazebot_sim.world.layout import lay_out
from mazebot_sim.world.mecanum import MecanumChassis
from mazebot_sim.world.mishaps import Mishaps
from mazebot_sim.world.parts import PinParts
from mazebot_sim.world.phantom import Phantom
from mazebot_sim.world.ranging import OUT_OF_RANGE, WARMING_S, Cone
from mazebot_sim.world.recipes import WorldChoice, load_world
from mazebot_sim.world.scenery import MISS, Cell, Hit, Scenery
from mazebot_sim.world.setup import FACINGS
from mazebot_sim.world.tabletop import Tabletop
from mazebot_sim.world.trail import Trail
from mazebot_sim.world.tyres import Tyres

ENGINES = ("builtin", "mujoco")
LONGEST_STEP_S = 0.008
SHORTEST_STEP_S = 0.00005
GYRO_FILTER_S = 0.01  # it reports the mean rate over this long, as a 42 Hz filter roughly does
# The most that a gyro's bias moves for each degree. The MPU6050's 20 °/s are over 125 °C.
GYRO_DPS_PER_C = {"mpu6050": 0.16, "lsm6dso": 0.01}
BATTERY_FADE_VOLTS_S = 1.0
HAND_MM = 50  # what pressing the button means to a robot that has none


class World:
    """Physics runs lazily: `advance` only moves the clock, and the rest catches up on demand."""

    def __init__(
        self,
        maze: Maze,
        profile: dict,
        errors: WorldChoice = "typical",
        seed: int = 0,
        faults: Iterable[str] = (),
        engine: str = "builtin",
        parts: Parts = None,
    ) -> None:
        self.recipe = load_world(errors)
        setup = self.recipe.setup
        setup.check(maze, profile, self.recipe.name)
        faults = (*faults, *setup.faults)
        check_faults(faults, profile)
        self.maze, self.profile, self.seed = maze, profile, seed
        self.conditions = conditions = self.recipe.draw(seed)
        self._pitch_scale = conditions.pitch_scale(maze.outline.blocks)
        self.cell_mm = maze.outline.cell_mm * self._pitch_scale  # the true pitch
        self.now_s = 0.0
        self.led_on = False
        self.first_driven_s = inf
        self.last_driven_s = 0.0  # the last moment at which a motor had power
        self.build = Build(profile, conditions, self.random_for("build"))
        self.build.remount(setup.range)
        # As the motors get them.
        self.duties: list[float | None] = [None for _ in self.build.wheels]
        self.scenery = Scenery(list(lay_out(maze, conditions, seed)), self.cell_mm)
        self.engine = self._make_engine(engine)
        self._drivetrain = self._tabletop = None
        robot = self.build, conditions, self.engine
        if Drivetrain.matters(conditions):
            self._drivetrain = Drivetrain(*robot, self.random_for("drivetrain"))
        if Tabletop.matters(conditions):
            self._tabletop = Tabletop(*robot, self.random_for("tabletop"))

        route = (shortest_route(maze.map) if faults else None) or [maze.outline.start]
        route_mm = max(1, len(route) - 1) * maze.outline.cell_mm
        self.faults = Faults(faults, route_mm, self.random_for("faults"))
        if setup.fault_side:
            self.faults.side = SIDE_NAMES.index(setup.fault_side)
        self._faulty = bool(faults)
        self._phantom = (
            Phantom(maze, self.cell_mm, self.faults.random) if "phantom-wall" in faults else None
        )
        angles = [abs(mount["angle_deg"]) for mount in profile["range"]]
        self._front_sensor = angles.index(min(angles))
        self._cones = self._make_cones()
        self.pin_parts = PinParts(self)
        self._last_ranges = [(0, False)] * len(self._cones)
        self.mishaps = Mishaps(self)

        self._gyro_random = self.random_for("gyro")
        self._gyro_bias_dps, self._gyro_read_s = self.build.gyro_bias_dps, 0.0
        most = GYRO_DPS_PER_C.get((profile["gyro"] or {}).get("chip", ""), 0.16)
        dps_per_c = self.random_for("gyro warming").uniform(-most, most)
        self._gyro_warm_dps = dps_per_c * conditions.gyro_warming_c
        self._placing_random = self.random_for("placing")
        self._released_s = -inf
        self._physics_s = 0.0
        self.place_at_start()
        self.stand_ins = load_parts(parts, profile)
        for part in self.stand_ins:
            part.attach(self)

    def random_for(self, purpose: str) -> Random:
        """Each purpose has its own stream, so a seed builds the same robot in any maze."""
        return Random(f"{self.seed} {purpose}")

    def advance(self, seconds: float) -> None:
        self.now_s += seconds

    def place_at_start(self) -> None:
        outline, setup = self.maze.outline, self.recipe.setup
        facing = FACINGS.index(setup.facing) if setup.facing else outline.facing
        self.place(setup.start or outline.start, facing)

    def place(self, cell: Cell, facing: int) -> None:
        """Set the robot down by hand, never quite in the middle, and begin a new trail."""
        off, size = self._placing_random.uniform, self.cell_mm
        mm, deg = self.conditions.placing_mm, self.conditions.placing_deg
        x, y = (cell[0] + 0.5) * size + off(-mm, mm), (cell[1] + 0.5) * size + off(-mm, mm)
        self.engine.place(x, y, (1 - facing) * pi / 2 + radians(off(-deg, deg)))
        self.mishaps.carried = None
        self._physics_s = self.now_s
        self._trail = Trail(size, self.clearance, self._pitch_scale, self.build.shape.swing_mm)
        self._tyres = self._trail.tyres = Tyres(self.build)
        self._trail.add(self.now_s, self.engine.x, self.engine.y, self.engine.heading, False)

    @property
    def trail(self) -> Trail:
        self._catch_up()
        return self._trail

    @property
    def trail_so_far(self) -> Trail:
        """For watching a run. Catching up splits a step of the physics, and so changes it."""
        return self._trail

    def locate(self, mount: dict) -> tuple[float, float, float]:
        """Where a part of the robot is now, and the robot's heading."""
        x, y, heading = self.trail.pose_at(self.now_s)
        x += mount["forward_mm"] * cos(heading) - mount["left_mm"] * sin(heading)
        y += mount["forward_mm"] * sin(heading) + mount["left_mm"] * cos(heading)
        return x, y, heading

    def press_button(self, seconds: float = 0.2) -> None:
        self._released_s = self.now_s + seconds

    @property
    def button_pressed(self) -> bool:
        return self.now_s < self._released_s

    def drive(self, side: int, duty: float | None) -> None:
        """Put this fraction of the supply on a motor's leads. 0 brakes, and None coasts."""
        if self.now_s != self._physics_s:
            self._catch_up()
        if self._faulty:
            side, duty = self.mishaps.wired(side, duty)
        self.duties[side] = duty and (1.0 if duty > 1 else -1.0 if duty < -1 else duty)

    def counts(self, side: int) -> int:
        if self.now_s != self._physics_s:
            self._catch_up()
        is_faulty = self._faulty and side == self.faults.side
        rad = self.mishaps.counted_rad() if is_faulty else self.engine.shaft_rad[side]
        return floor(rad / tau * self.build.counts_per_turn + 0.5)

    def yaw_rate_dps(self) -> float:
        self._catch_up()
        if self._faulty and "gyro-nudged" in self.faults and not self.faults.struck("gyro-nudged"):
            self.mishaps.nudge(self.now_s)
        heading = self.mishaps.carried[2] if self.mishaps.carried else self.engine.heading
        turn = heading - self._trail.pose_at(self._physics_s - GYRO_FILTER_S)[2]
        gauss, conditions = self._gyro_random.gauss, self.conditions
        elapsed_s, self._gyro_read_s = self.now_s - self._gyro_read_s, self.now_s
        self._gyro_bias_dps += gauss(0.0, conditions.gyro_wander_dps * sqrt(elapsed_s))
        rate = degrees(turn) / GYRO_FILTER_S * self.build.gyro_scale
        if "gyro-reversed" in self.faults:
            rate = -rate
        if self._gyro_warm_dps:
            rate += self._gyro_warm_dps * (1 - exp(-self.now_s / WARMING_S))
        if conditions.gyro_shake_dps and self.engine.moving:
            mm_s = max(map(abs, self.engine.speeds())) * self.build.axle_height_mm
            rate += gauss(0.0, conditions.gyro_shake_dps * sqrt(mm_s / 200))
        return rate + gauss(self._gyro_bias_dps, conditions.gyro_noise_dps)

    def read_range(self, index: int, start_s: float, end_s: float) -> tuple[int, bool]:
        """A sensor's reading in mm for that span of time, and whether it is flagged valid."""
        if end_s > self._physics_s:
            self._catch_up()
        if index == self.mishaps.frozen_sensor and self._last_ranges[index][1]:
            return self._last_ranges[index]
        if self.mishaps.carried:
            return OUT_OF_RANGE, False
        if not self.profile["button"] and self.button_pressed and index == self._front_sensor:
            return HAND_MM, True
        fan = self.fan if self._faulty else self.engine.fan
        reading = self._cones[index].read(fan, self._trail, start_s, end_s)
        if reading[1]:
            self._last_ranges[index] = reading
        return reading

    def range_restarted(self, index: int) -> None:
        if index == self.mishaps.frozen_sensor:
            self.mishaps.frozen_sensor = None

    def battery_volts(self) -> float:
        if not self._drivetrain:
            return self._source_volts()
        self._catch_up()
        return self._drivetrain.battery_volts(
            self._source_volts(), self.duties, self.engine.speeds()
        )

    def _source_volts(self) -> float:
        """The battery's, before any loss in its resistance."""
        volts = self.build.battery_volts
        if self._faulty and self.faults.struck("battery-low"):
            faded = BATTERY_FADE_VOLTS_S * (self.now_s - self.faults.struck_s["battery-low"])
            volts = max(volts - faded, 0.9 * self.profile["battery"]["low_volts"])
        if sag_volts := self.build.battery_sag_volts:
            volts -= max(map(abs, filter(None, self.duties)), default=0.0) * sag_volts
        return volts

    def _catch_up(self) -> None:
        now_s, at_s = self.now_s, self._physics_s
        if now_s - at_s < SHORTEST_STEP_S:
            return
        engine, duties, build, trail = self.engine, self.duties, self.build, self._trail
        if at_s >= self._tyres.due_s:
            self._tyres.add(at_s, engine.x, engine.y, engine.heading, *engine.shaft_rad)
        drivetrain, source, volts = self._drivetrain, build.battery_volts, duties
        if driven := any(duties):
            if self._faulty or build.battery_sag_volts:
                source = self._source_volts()
            supply = (build.regulated_volts or source) - build.drop_volts
            volts = []
            for duty in duties:  # a comprehension would cost a call
                volts.append(duty and duty * supply)
            if at_s < self.first_driven_s:
                self.first_driven_s = at_s
            self.last_driven_s = now_s
        steps = ceil((now_s - at_s) / LONGEST_STEP_S)
        step_s = (now_s - at_s) / steps
        while steps:
            steps -= 1
            if not (driven or engine.moving or at_s < self.mishaps.busy_until_s):
                self._physics_s = now_s
                trail.add(now_s, engine.x, engine.y, engine.heading, engine.touching)
                return
            self._physics_s = at_s = at_s + step_s
            if drivetrain:
                volts = drivetrain.volts(source, duties)
            if self._tabletop:
                self._tabletop.settle()
            if not self._faulty:
                engine.step(step_s, volts)
            else:
                self.mishaps.step(at_s, step_s, volts)
                if self.mishaps.carried:
                    trail.add(at_s, *self.mishaps.carried, False)
                    trail.scenery_changed()
                    continue
            trail.add(at_s, engine.x, engine.y, engine.heading, engine.touching)

    def clearance(self, x: float, y: float, heading: float) -> float:
        if self.mishaps.carried:
            return self.cell_mm
        shape = self.build.shape
        clearance = shape.clearance(self.scenery, x, y, heading)
        if self._phantom and self._phantom.stands(self.now_s):
            return min(clearance, shape.clearance(self._phantom.scenery, x, y, heading))
        return clearance

    def fan(
        self, x: float, y: float, angle: float, spread: Sequence[float], reach_mm: float
    ) -> list[Hit]:
        """The engine's rays, which a phantom wall may cut short."""
        if self.mishaps.carried:
            return [MISS for _ in spread]
        hits, phantom = self.engine.fan(x, y, angle, spread, reach_mm), self._phantom
        if not phantom:
            return hits
        self._trail.scenery_changed()
        if phantom.stands(self.now_s):
            self.faults.strike("phantom-wall", self.now_s)
        return [
            min(hit, phantom.cast(self.now_s, x, y, angle + each, min(hit[0], reach_mm)))
            for each, hit in zip(spread, hits, strict=True)
        ]

    def _make_cones(self) -> list[Cone]:
        random = self.random_for("ranging")
        build = self.build
        sensors = zip(build.range_mounts, build.range_offsets_mm, build.range_scales, strict=True)
        specimens = self.random_for("range sensors")
        cones = [Cone(*sensor, self.conditions, random, specimens) for sensor in sensors]
        front = cones[self._front_sensor]
        if "tof-offset" in self.faults:
            front.offset_mm += 60
        if "tof-sees-floor" in self.faults:
            front.floor_mm = 120
        if "tof-dropouts" in self.faults:
            for cone in cones:
                cone.invalid_readings = 0.2
        return cones

    def _make_engine(self, name: str) -> Engine:
        random = self.random_for("slip")
        if name == "builtin":
            kind = MecanumChassis if self.build.wheelbase_mm else Chassis
            return kind(self.build, self.scenery, self.conditions.slip_mm, random)
        if name == "mujoco":
            if not find_spec("mujoco"):
                raise NotInstalled(
                    "MuJoCo is not installed. In your checkout of mazebot, run:"
                    ' pip install -e ".[mujoco]"'
                )
            from mazebot_sim.world.mujoco_engine import RigidRobot

            return RigidRobot(self.build, self.scenery, self.conditions.slip_mm, random)
        raise InputError(f"There is no engine {name!r}. Choose from: {', '.join(ENGINES)}.")
