"""Firefox and WebKit as Debian ships them, each behind the few calls that the journeys need.

Playwright drives only its own builds of these two, which it fetches from its own servers.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from support.classroom import PATIENCE_MS

# On top of Marionette's own, which turn telemetry and most updates off.
QUIET_FIREFOX = {
    "app.update.disabledForTesting": True,
    "network.proxy.type": 0,
    "network.dns.disabled": True,  # the site is at 127.0.0.1, and nothing else is wanted
}


class Window:
    """Marionette's client and Selenium's name these calls alike."""

    def __init__(self, driver, go):
        self.driver, self.go = driver, go

    def script(self, expression):
        code = f"return {expression}"
        if hasattr(self.driver, "using_context"):  # Marionette runs it in a sandbox, unless told
            return self.driver.execute_script(code, sandbox=None)
        return self.driver.execute_script(code)

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (value := self.script(expression)):
            assert time.monotonic() < deadline, f"{expression}; it says {self.text('#status')!r}"
            time.sleep(0.1)
        return value

    def find(self, selector):
        self.wait_for(f"!!document.querySelector({selector!r})?.getClientRects().length")
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.script(f"document.querySelector({selector!r})?.innerText ?? ''")

    def click(self, selector):
        self.find(selector).click()

    def wait_for_text(self, selector, words):
        self.wait_for(f"document.querySelector({selector!r})?.textContent.includes({words!r})")

    def type(self, keys):
        """Key by key, into whatever has the focus."""
        raise NotImplementedError

    def drag(self, *points):
        raise NotImplementedError


class _Firefox(Window):
    def type(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def drag(self, first, *others):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*first).pointer_down()
        for point in others:
            mouse.pointer_move(*point, duration=50)
        mouse.pointer_up().perform()


class _WebKit(Window):
    def type(self, keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(keys).perform()

    def drag(self, first, *others):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder

        actions = ActionBuilder(self.driver, duration=50)
        actions.pointer_action.move_to_location(*first).pointer_down()
        for point in others:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        actions.perform()


@contextmanager
def firefox(folder):
    marionette = pytest.importorskip("marionette_driver.marionette")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on PATH.")
    driver = marionette.Marionette(
        bin=str(Path(program).resolve()),
        port=_free_port(),
        headless=True,
        prefs=QUIET_FIREFOX,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=768)
        yield _Firefox(driver, driver.navigate)
    finally:
        driver.cleanup()


@contextmanager
def webkit(folder):
    webdriver = pytest.importorskip("selenium.webdriver")
    browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    program = shutil.which("WebKitWebDriver")
    if not (browser and program and shutil.which("Xvfb")):
        pytest.skip("WebKit needs Debian's webkit2gtk-driver and xvfb.")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(browser)
    options.add_argument("--automation")
    options.add_argument("--geometry=1366x768")
    with ExitStack() as opened:
        own = {"DISPLAY": opened.enter_context(_screen()), "NO_AT_BRIDGE": "1"}
        service = webdriver.WebKitGTKService(
            program, log_output=str(folder / "webkit.log"), env=os.environ | own
        )
        driver = opened.enter_context(webdriver.WebKitGTK(options=options, service=service))
        yield _WebKit(driver, driver.get)


@contextmanager
def _screen():
    """Xvfb picks a free display, and prints its number when it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
