"""Reports in headless Chromium."""

import shutil
from pathlib import Path

import pytest
from helpers import retino
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser):
    """Also asserts that a page is small, asks for no other file, and logs no error."""
    pages, complaints, requests = [], [], []

    def open_report(*options, on_phone=False):
        retino("report", "model.retino", "-o", "report.html", *options)
        assert Path("report.html").stat().st_size < 10e6
        size = {"width": 390, "height": 844} if on_phone else {"width": 1200, "height": 1100}
        pages.append(
            page := browser.new_page(viewport=size, has_touch=on_phone, is_mobile=on_phone)
        )
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: requests.append(request.url))
        page.set_default_timeout(15_000)
        page.goto(Path("report.html").resolve().as_uri())
        assert page.locator("script").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        return page

    yield open_report
    assert not complaints
    assert len([url for url in requests if not url.startswith(("data:", "blob:"))]) == len(pages)
    for page in pages:
        page.close()
