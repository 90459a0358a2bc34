"""Runs a test in Debian's Chromium and, where it is marked, in Debian's Firefox too.

Each test's name gains its browser's, so `-k chromium` and `-k firefox` choose among them.
"""

import atexit
import shutil
import tempfile
import time
import unittest
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from playwright.sync_api import Browser, Page, Playwright, expect, sync_playwright

# Only a test that has hung waits this long.
PATIENCE_SECONDS = 60

Test = TypeVar("Test", bound=Callable[..., None])
_marked_for_firefox: set[object] = set()
_firefox_downloads = tempfile.TemporaryDirectory()
atexit.register(_firefox_downloads.cleanup)


class Download(NamedTuple):
    name: str
    content: bytes


def also_in_firefox(test: Test) -> Test:
    """Firefox has no touch, dark mode, print media or DevTools session here."""
    _marked_for_firefox.add(test)
    return test


@cache
def _playwright() -> Playwright:
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    return playwright


@cache
def _launch(name: str) -> Browser:
    if name == "chromium":
        return _playwright().chromium.launch(executable_path=_installed("chromium"))
    # This channel speaks WebDriver BiDi to an unpatched Firefox, so no driver is needed.
    return _playwright().firefox.launch(
        channel="moz-firefox",
        executable_path=_installed("firefox-esr"),
        downloads_path=_firefox_downloads.name,
        # A saved file would open in a tab, which takes the focus and logs beside the page.
        firefox_user_prefs={
            "pdfjs.disabled": True,
            "browser.download.viewableInternally.enabledTypes": "",
        },
    )


def _installed(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise FileNotFoundError(f"these tests need {program} on the PATH")
    return path


class BrowserTest(unittest.TestCase):
    """A test that fails if a script throws in any of its pages."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, test in list(vars(cls).items()):
            if name.startswith("test_"):
                delattr(cls, name)
                setattr(cls, f"{name}_in_chromium", test)
                if test in _marked_for_firefox:
                    setattr(cls, f"{name}_in_firefox", test)

    @property
    def browser_name(self) -> str:
        return self.id().rpartition("_")[2]

    def new_page(self, width: int = 1366, height: int = 650, **options: Any) -> Page:
        """A blank tab with storage of its own, which `page.context.new_page()` shares.

        The options are those of Playwright's `new_context`, such as `has_touch`.
        """
        context = _launch(self.browser_name).new_context(
            viewport={"width": width, "height": height}, **options
        )
        self.addCleanup(context.close)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        thrown: list[str] = []
        context.on("weberror", lambda event: thrown.append(str(event.error)))
        self.addCleanup(self.assertEqual, thrown, [], "a script threw")
        return context.new_page()

    def download(self, page: Page, start: Callable[[], object]) -> Download:
        """The file that `start` makes the page save."""
        if self.browser_name == "chromium":
            with page.expect_download() as started:
                start()
            file = started.value
            return Download(file.suggested_filename, file.path().read_bytes())
        # Playwright does not report Firefox's downloads of a blob.
        start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            page.wait_for_timeout(50)
            # A file is empty until its `.part` takes its place.
            for path in Path(_firefox_downloads.name).iterdir():
                if path.suffix != ".part" and (content := path.read_bytes()):
                    path.unlink()
                    return Download(path.name, content)
        self.fail("nothing was downloaded")
