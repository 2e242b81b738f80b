"""Follow the left wall with a PID. It needs a sensor named "left" that looks 45 degrees ahead.

Try it with `mazebot sim garden --board pico-mouse --script wall_follower`.
"""

from mazebot.board import open_robot
from mazebot.own_loop import OwnLoop

WALL_MM = 105  # what the left sensor reads in the middle of a corridor 200 mm wide
OPEN_MM = 160
BLOCKED_MM = 75

with open_robot() as robot, OwnLoop(robot, name="wall follower", in_maze=True) as loop:
    gains = loop.settings(speed=200, kp=0.8, ki=0.05, kd=0.03)
    total = smooth = open_s = 0.0
    for dt in loop.ticks(120):
        left, front = loop.range_mm("left") or 1000, loop.range_mm("front") or 1000
        open_s = open_s + dt if left > OPEN_MM else 0.0
        askew = (robot.pose[2] + 45) % 90 - 45  # from the nearest of the maze's directions
        if loop.at_goal:
            loop.straight(40)
            break
        if open_s > 0.08:  # one long reading may be a wild one
            loop.straight(70)  # the sensor sees a corner before the wheels reach it
            loop.arc(100, 90 - askew)
        elif front < BLOCKED_MM:
            loop.stop()
            if (loop.range_mm("front") or 1000) < BLOCKED_MM + 20:
                loop.turn(-90 - askew)
        else:
            error = 0.0 if open_s else left - WALL_MM
            total += error * dt
            slope = (error - smooth) / (0.05 + dt)  # filtered, as readings come in noisy steps
            smooth += slope * dt
            steer = gains["kp"] * error + gains["ki"] * total + gains["kd"] * slope
            loop.set_speeds(gains["speed"] - steer, gains["speed"] + steer)
            loop.plot("error", error)
            continue
        total = smooth = open_s = 0.0
