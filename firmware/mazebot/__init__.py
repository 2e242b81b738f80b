"""Firmware for a maze robot. It runs on MicroPython, and unchanged on CPython."""

VERSION = "0.3.0"
