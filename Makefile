# `make help` lists the targets. Each one sets up what it needs.

IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
# On macOS, python3 may be the system's 3.9 even when a later one is installed.
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$each $(IS_NEW_ENOUGH) && echo $$each && exit; done; echo python3)
ON_BOARD = $(if $(BOARD),--board "$(BOARD)")
PORT ?=
SCRIPT ?= firmware/demos/flood_fill.py

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
MAZEBOT := $(BIN)/mazebot
ON_PORT = $(if $(PORT),--port "$(PORT)")

# Empty files that record what has been installed.
PRODUCT := .venv/has-product
TOOLS := .venv/has-tools
FLASHER := .venv/has-flash

# Adafruit's drivers check our simulated sensors. Their dependencies are for a Raspberry Pi.
REFERENCE_DRIVERS := $(addprefix adafruit-circuitpython-,busdevice vl53l0x vl53l1x vl53l4cd)
# The first release whose esp32 port has machine.Encoder.
STUBS_VERSION := 1.26.*

TOO_OLD = mazebot needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1). Get one from \
	python.org, and run make again. If it is not found, name it: make PYTHON=/path/to/python3
NO_VENV = Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv

.PHONY: help setup demo web test test-skipped test-chip test-image test-web lint bench package flash deploy run stop

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

setup: $(TOOLS) ## Create .venv, with mazebot and the development tools

demo: $(PRODUCT) ## Watch the firmware drive a simulated robot through the mat
	@mkdir -p build
	$(MAZEBOT) sim mat --watch --replay build/demo.html

web: $(PRODUCT) ## Serve the classroom page on this computer
	$(MAZEBOT) web

test: $(TOOLS) ## Run the tests
	$(BIN)/pytest -n auto --dist loadgroup

test-skipped: $(TOOLS) ## Run the tests that the last run skipped
	$(BIN)/pytest -n auto --dist loadgroup --last-skipped

test-chip: $(TOOLS) ## Run the firmware on an emulated Pico (PICO_FIRMWARE=FILE.uf2)
	$(BIN)/python -m mazebot_sim.levels.chip.setup
	$(BIN)/pytest tests/chip -n 2 --dist loadfile --ignore tests/chip/test_image.py

test-image: $(TOOLS) ## The same, on our own image (MAZEBOT_IMAGE=FILE.uf2, TESTS=)
	$(BIN)/python -m mazebot_sim.levels.chip.setup --image
	$(BIN)/pytest $(or $(TESTS),tests/chip) -n 2 --dist loadfile --image

test-web: $(TOOLS) ## Try the exported classroom page in Chromium, Firefox and WebKit
	$(MAZEBOT) web --export build/site
	$(BIN)/pytest tests/browser -n 2 --dist loadfile

lint: $(TOOLS) .venv/stubs ## Check style, types, layers, and that MicroPython compiles the firmware
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/pyright
	@# An interpreter with no modules, or pyright would let firmware import CPython's.
	$(BIN)/pyright --project .ci/pyright-rp2.json --pythonpath /usr/bin/true
	$(BIN)/pyright --project .ci/pyright-esp32.json --pythonpath /usr/bin/true
	$(BIN)/python -m mazebot_tools.install.check
	$(BIN)/python -m mazebot_tools.web.lint

bench: $(PRODUCT) ## Measure every figure in the docs
	$(MAZEBOT) bench

package: $(PRODUCT) ## Rewrite mip's packages, after changing a profile or the list of firmware files
	$(BIN)/python -m mazebot_tools.install.mip package.json

flash: $(FLASHER) ## Put MicroPython on a board (BOARD= PORT=)
	$(MAZEBOT) flash $(ON_BOARD) $(ON_PORT)

deploy: $(PRODUCT) ## Put the firmware on the robot (BOARD= PORT= MAZE=)
	$(MAZEBOT) deploy $(ON_BOARD) $(if $(MAZE),--maze "$(MAZE)") $(ON_PORT)

run: $(PRODUCT) ## Run a script on the robot; Ctrl-C stops it (SCRIPT= PORT=)
	$(MAZEBOT) run "$(SCRIPT)" $(ON_PORT)

stop: $(PRODUCT) ## Stop the robot (PORT=)
	$(MAZEBOT) stop $(ON_PORT)

$(PRODUCT): pyproject.toml
	@test -x $(BIN)/pip && $(BIN)/python $(IS_NEW_ENOUGH) || { \
		$(PYTHON) $(IS_NEW_ENOUGH) || { echo "$(TOO_OLD)" >&2; exit 1; }; \
		$(PYTHON) -m venv --clear .venv || { rm -rf .venv; echo "$(NO_VENV)" >&2; exit 1; }; }
	$(PIP) --editable .
	@touch $@

$(TOOLS): $(PRODUCT)
	$(PIP) --editable ".[dev]"
	$(PIP) --only-binary mujoco --editable ".[mujoco]" || echo "MuJoCo's tests will be skipped."
	$(PIP) --no-deps $(REFERENCE_DRIVERS)
	@touch $@

$(FLASHER): $(PRODUCT)
	$(PIP) --editable ".[flash]"
	@touch $@

.venv/stubs: | $(PRODUCT)
	rm -rf $@.part
	$(PIP) --target $@.part/rp2 "micropython-rp2-rpi-pico-stubs==$(STUBS_VERSION)"
	$(PIP) --target $@.part/esp32 "micropython-esp32-stubs==$(STUBS_VERSION)"
	mv $@.part $@
