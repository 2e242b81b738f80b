"""For each fault that the doctor can name: its likely cause, and the wire or line that mends it."""

import json

from mazebot.hal import wheel_names
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.profiles.wiring import wheel_label, wires

ON_THE_BUS = "Check its 3.3 V and ground, and {bus}."

# The names in braces are filled in from the profile by `remedy`.
REMEDIES = {
    "file-damaged": (
        "The power probably failed during a save. A damaged file is never used. If it was the"
        " calibration, run `mazebot calibrate`. `mpremote rm :/robot/NAME` ends this warning."
    ),
    "battery-low": (
        "Charge or change the battery. If a meter shows more, check the divider on {battery}"
        " against `divider` under [battery]. The wheels are tested only on a good battery."
    ),
    "battery-missing": (
        "Switch the battery on: USB alone cannot turn the motors. If it is on, check the divider"
        " on {battery}, and that the grounds are joined."
    ),
    "battery-high": (
        "Check the divider on {battery} against `divider` under [battery]. If the reading is"
        " true, correct `supply_volts` under [motors]."
    ),
    "i2c-glitch": (
        "Motor noise or a poor contact. The robot copes with a little, but not with much more."
        " Reseat and shorten {bus}, and keep them away from the motor leads. Each needs a pull-up"
        " of 2 to 5 kilohms to 3.3 V; 100 nF across each motor helps."
    ),
    "i2c-stuck": (
        "Noise or a reset caught a part in the middle of a byte. Switch the power off and on. If"
        " it comes back, look for a short to ground on {bus}, or a part on them that has no power."
    ),
    "tof-missing": "It has no power, or SDA and SCL are loose or swapped. " + ON_THE_BUS,
    "tof-init-hang": (
        "Its supply dips during start-up, or it is faulty. Switch the power off and on. "
        + ON_THE_BUS
        + " If that does not help, replace it."
    ),
    "tof-wrong-chip": "Read what is printed on it, and put that as `chip` in its [[range]] table.",
    "tof-xshut": "An XSHUT wire is loose, or not where `xshut_pin` says. Check {xshuts}.",
    "tof-loose": "A wire is loose. " + ON_THE_BUS,
    "tof-dropouts": (
        "Too little light comes back. Peel any film off its window and clean it, use pale matt"
        " walls out of the sun, or raise `budget_ms` in its [[range]] table. " + ON_THE_BUS
    ),
    "tof-frozen": (
        "Its supply probably dips when a motor starts. Put 10 uF across its power pins. "
        + ON_THE_BUS
    ),
    "tof-offset": (
        "Run `mazebot calibrate`, which measures the offset and allows for it. First peel any film"
        " off its window, and check `forward_mm` in its [[range]] table, that the robot stood in"
        " the middle of its cell, and that `mazebot deploy --maze` named this kind of maze."
    ),
    "tof-sees-floor": (
        "It is tilted down and sees the floor, or it sees a part of the robot. Tilt it up a few"
        " degrees, or mount it higher. Wheels that are off the ground look just the same."
    ),
    "tof-blind": "Stand the robot in a cell that has a wall. If it was in one, clean the window.",
    "tof-misplaced": (
        "Two sensors' XSHUT wires are swapped, or `angle_deg` in its [[range]] table is wrong"
        " (positive is to the left). Check {xshuts}."
    ),
    "echo-missing": (
        "Check its power and ground, and {sensor}. Most need 5 V, with a divider on Echo."
    ),
    "echo-latched": (
        "Switch the power off and on. Some copies do this after every ping that nothing answers,"
        " which cannot be avoided in a maze: use another sensor. Else check {sensor}."
    ),
    "sunlight": "Shade the maze. If it stays dazzled in the dark, check {sensor}.",
    "emitter-dead": (
        "Stand the robot in a cell with walls on both sides. If it was in one, the LED does not"
        " light, or the phototransistor is the wrong way round. Check {sensor}."
    ),
    "disc-chatter": (
        "The {side} light gate gives false edges. Set the disc in the middle of the gate, shade"
        " it, and put 100 nF between {encoder} and ground."
    ),
    "gyro-missing": (
        "It has no power, or SDA and SCL are loose or swapped. "
        + ON_THE_BUS
        + " If the robot has no gyro, remove [gyro] from the profile."
    ),
    "gyro-init-hang": "Switch the power off and on. " + ON_THE_BUS,
    "gyro-wrong-chip": "Read what is printed on it, and put that as `chip` under [gyro].",
    "gyro-loose": "A wire is loose. " + ON_THE_BUS,
    "gyro-unsteady": "Keep the robot still, and fix the gyro firmly to the body. " + ON_THE_BUS,
    "gyro-still": "Stand the robot on its wheels, and mount the gyro flat.",
    "gyro-reversed": "The gyro is mounted upside down. Turn it over, or change the profile.",
    "button-stuck": (
        "A button with four legs may be a quarter turn out. Check its wire to {button}, and"
        " `active_low` under [button]."
    ),
    "button-dead": "Check its wire to {button}, and that of its other leg.",
    "led-dark": "It may be the wrong way round. Check its wire to {led}, and its resistor.",
    "motor-reversed": (
        "The {side} motor's two leads are the wrong way round. Swap them at the driver that has"
        " {motor}, or change the profile."
    ),
    "encoder-reversed": (
        "The {side} encoder's two signals are the wrong way round. Swap {encoder}, or change the"
        " profile."
    ),
    "motors-swapped": (
        "Each motor is on the other's output. The left one belongs on the driver that has"
        " {left_motor}, and the right on {right_motor}. Swap their leads, or change the profile."
    ),
    "encoders-swapped": (
        "Each encoder is on the other's pins. The left one needs {left_encoder}, and the right"
        " {right_encoder}. Swap their wires, or change the profile."
    ),
    "wheel-stall": (
        "The {side} wheel is jammed, or its motor gets no current. Turn it by hand to feel for a"
        " rub or grit in the gears. Then check the motor's two leads, and {motor}."
    ),
    "encoder-dead": (
        "The {side} motor is sound, but its encoder is not. Check the encoder's 3.3 V and ground,"
        " {encoder}, and that its magnet has not slipped on the shaft."
    ),
    "wheel-reversed": (
        "The {side} motor and its encoder are both reversed, as happens when two like motors face"
        " opposite ways. Mend both, as their own rows say."
    ),
    "encoder-skips": (
        "The {side} encoder loses counts. Move its magnet or disc nearer to the sensor, and check"
        " {encoder}, and that they run clear of the motor's leads. A smaller tyre or another gear"
        " ratio on one side does this too."
    ),
    "encoder-one-way": (
        "The {side} encoder loses counts in one direction, as when its two signals change almost"
        " together. Straighten its two sensors, centre its magnet, and check {encoder}."
    ),
    "wheel-silent": (
        "Mend the range sensor, stand the robot near a wall, and try again. Or watch the {side}"
        " wheel: if it twitches, check {encoder}; if it does not, check {motor}."
    ),
    "wheel-disagrees": (
        "The {side} motor ({motor}) or its encoder ({encoder}) is reversed. To learn which, stand"
        " the robot near a wall with a working range sensor, or leave out --yes."
    ),
    "wheel-backwards": (
        "On one side, both the motor and the encoder are reversed. To learn on which, stand the"
        " robot near a wall with a working range sensor, or leave out --yes."
    ),
    "wheel-erratic": (
        "Something holds the robot, a wire is loose, or `counts_per_turn` under [encoders] is far"
        " out. Check {motor}, and the {side} encoder's {encoder}."
    ),
    "motors-unpowered": (
        "The motor driver has no supply, or is asleep. Check the battery's wire to VM, that the"
        " grounds are joined, and {enable}. If the wheels did twitch, check the encoders' 3.3 V."
    ),
    "motors-joined": (
        "The two motors' wires touch, or both encoders' do. Check {left_motor}; {right_motor};"
        " {left_encoder}; and {right_encoder}."
    ),
    "wrong-scale": (
        "Check `counts_per_turn` under [encoders], which counts all four edges for one turn of the"
        " wheel, and `wheel_diameter_mm` and `track_mm` under [body]. A loose tyre does this too."
    ),
    "wrong-cell": (
        "Measure a few cells from middle to middle, and give that to `mazebot deploy` as"
        " `--cell-mm`. A sensor's offset looks much the same: `mazebot calibrate` mends that."
    ),
    "rollers-wrong": (
        "Seen from above, the rollers on top of the wheels must make an X, and all four wheels must"
        " bear weight. If so, an encoder loses counts, or a sensor is not where the profile says."
    ),
    "interrupted": "Run `mazebot doctor` again, to test the rest.",
}

IN_A_MIRROR = (
    " Without a gyro, swapped encoders look the same: if it then turns the wrong way, run"
    " `mazebot doctor` without --yes."
)


def remedy(row: dict, profile: dict) -> str | None:
    """What to do about one row of the doctor's chart."""
    if not row["fault"]:
        return None
    pin_name = PROCESSORS[profile["chip"]].pin_name
    everything = list(wires(profile))

    def listed(*keys: str) -> str:
        chosen = (wire for wire in everything if wire.key in keys)
        return " and ".join(f"{wire.terminal} on {pin_name(wire.pin)}" for wire in chosen)

    names = {
        key: profile[key] and pin_name(profile[key]["pin"]) for key in ("battery", "button", "led")
    }
    for kind in ("motor", "encoder"):
        for side in wheel_names(profile):
            names[f"{side}_{kind}"] = listed(f"{kind}s.{side}.pins")
        if side := row.get("side"):
            # If the two sides are swapped as well, this one is really on the other's pins.
            pins = row.get("mend", {}).get(f"{kind}s", profile[f"{kind}s"])[side]["pins"]
            place = next(w for w in wheel_names(profile) if profile[f"{kind}s"][w]["pins"] == pins)
            names |= {"side": wheel_label(profile, side), kind: names[f"{place}_{kind}"]}

    xshuts = {
        f"{mount['name']} range sensor": f"{mount['name']} XSHUT on {pin_name(mount['xshut_pin'])}"
        for mount in profile["range"]
        if mount["xshut_pin"] is not None
    }
    names["xshuts"] = ", ".join(xshuts.values()) or "the sensor's place in the profile"
    names["enable"] = listed("motors.enable_pin") or "that the driver's enable pin is at 3.3 V"
    names["bus"] = listed("i2c.sda_pin", "i2c.scl_pin")
    for number, mount in enumerate(profile["range"], 1):
        if row["part"] == f"{mount['name']} range sensor":
            names["sensor"] = listed(*(f"range[{number}].{key}" for key in mount))
    if row["part"] in xshuts:
        names["bus"] += f", and {xshuts[row['part']]}"
    if profile["body"].get("wheelbase_mm") and row["fault"] in (
        "motors-swapped",
        "encoders-swapped",
    ):
        return "Move each plug to the socket that `mazebot boards` lists, or change the profile."
    if row.get("advice"):  # it measured the figure, so the usual suspects would only mislead
        return " ".join(row["advice"])
    return REMEDIES[row["fault"]].format_map(names) + (IN_A_MIRROR if row.get("unsure") else "")


def profile_lines(row: dict) -> list[dict[str, str]]:
    """The lines that make the profile suit the robot as it is wired, each with its table."""
    return [
        {"table": table, "line": f"{key} = {_toml(value)}"}
        for table, values in row.get("mend", {}).items()
        for key, value in sorted(values.items())
    ]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(value[key])}" for key in sorted(value)) + " }"
    return json.dumps(value)
