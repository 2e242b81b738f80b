"""Runs after every reset. A soft reset can freeze a motor at full power, so stop them first."""

import sys
import time

import machine

from mazebot.drivers.stop import stop_motors

stop_motors()
print("mazebot: the board has started, with its motors off.")  # `mazebot run` listens for this

# An RP2040 starts at 125 MHz. Raspberry Pi rates it for 200 at 1.15 V, since its SDK 2.1.1.
# This must come before any PWM, I2C or UART is made, as they divide that clock.
if "2040" in getattr(sys.implementation, "_machine", "") and machine.freq() == 125_000_000:
    machine.mem32[0x40064000] = machine.mem32[0x40064000] & ~0xF0 | 0xC0  # VREG's VSEL
    time.sleep_ms(1)
    machine.freq(200_000_000, 200_000_000)

__import__("mazebot.full_math")  # so that any program finds math.dist
