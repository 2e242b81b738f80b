"""The classroom page, as a pupil works it."""

import json
import os
import re
from pathlib import Path

from playwright.sync_api import expect

from mazebot_tools.web.blocks import blocks_of

PATIENCE_MS = int(
    os.environ.get("MAZEBOT_PATIENCE_MS", 120_000)
)  # only ever used up by a test that is failing
BUSY = re.compile("Testing|Working|Running|as soon as")
LAPTOP = {"width": 1366, "height": 657}  # what a browser leaves of 1366 x 768

expect.set_options(timeout=PATIENCE_MS)


class Classroom:
    def __init__(self, browser, address, script=None, **options):
        self.context = browser.new_context(**{"viewport": LAPTOP} | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.address, self.requests, self.errors = address, [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.questions = []
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("dialog", self._agree)
        if script:
            self.page.add_init_script(script)
        self.page.goto(address)
        self.status = self.page.locator("#status")
        self.page.wait_for_selector("#stage iframe.drawn")

    def _agree(self, dialog):
        self.questions.append(dialog.message)
        dialog.accept()

    def check_behaviour(self):
        """No error on the page, and no request for anything but the site's own files."""
        assert self.errors == [], self.errors
        own = self.address, "blob:", "data:"
        elsewhere = [url for url in self.requests if not url.startswith(own)]
        assert self.requests and elsewhere == [], elsewhere

    def task(self, name):
        self.page.select_option("#task", name)

    def open(self, task, source, as_blocks=False):
        """By way of a saved file."""
        self.task(task)
        if as_blocks:
            rest = {"task": task, "language": "blocks", "blocks": blocks_of(source)}
            source += f"\n# mazebot 1: {json.dumps(rest)}\n"
        self.page.evaluate("document.getElementById('title').textContent = ''")
        self.choose_file("#open-file", "mine.py", source.encode())
        expect(self.page.locator("#title")).not_to_be_empty()

    def choose_file(self, chooser, name, data):
        self.page.set_input_files(chooser, {"name": name, "mimeType": "text/plain", "buffer": data})

    def test(self):
        """The words of every verdict."""
        self.page.click("#test")
        expect(self.status).not_to_contain_text(BUSY)
        return self.page.inner_text("#verdicts")

    def run(self):
        """To its end, at the top speed."""
        self.page.fill("#speed", "6")
        self.page.click("#run")
        expect(self.status).not_to_contain_text(BUSY)
        return self.status.inner_text()

    def python(self):
        return "\n".join(self.page.locator("#code .cm-line").all_text_contents())

    def type(self, text, page=None):
        """At the end of the Python."""
        page = page or self.page
        page.click("#code .cm-line >> nth=0")
        page.keyboard.press("Control+End")
        page.keyboard.type(text)

    def drop_loose_block(self):
        move, mouse = self.page.locator(".blocklyFlyout .move").bounding_box(), self.page.mouse
        mouse.move(move["x"] + 10, move["y"] + 10)
        mouse.down()
        mouse.move(move["x"] + 330, move["y"] + 280, steps=6)
        mouse.up()
        expect(self.page.locator("#hint")).to_contain_text("loose")

    def link(self):
        self.page.click("#share")
        expect(self.page.locator("#sharing")).to_be_visible()
        link = self.page.input_value("#link")
        self.page.keyboard.press("Escape")
        return link

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def download(self, name):
        """The file that the button of that name gives."""
        with self.page.expect_download() as download:
            self.press(name)
        return Path(download.value.path())

    def replay(self, expression, place="#stage iframe.drawn"):
        frame = self.page.wait_for_selector(place).content_frame()
        frame.wait_for_selector("#board canvas", state="attached")
        frame.wait_for_load_state()
        return frame.evaluate(expression)
