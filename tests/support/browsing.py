"""What the tests do on a report's page, and what they see there."""

import base64
import io

import numpy as np
import pandas as pd
from PIL import Image


def settle(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def place_of(page, mark):
    """In the window. Only this asks the script, to know where to point."""
    page.locator("#plot").scroll_into_view_if_needed()
    settle(page)
    box = page.locator("#plot").bounding_box()
    return np.add(page.evaluate(f"explorer.plot.placeOf({mark})"), (box["x"], box["y"]))


def pixels(page, selector="#plot"):
    """As RGBA."""
    settle(page)
    address = page.locator(selector).evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))))


def color_at(page, mark):
    x, y = page.evaluate(f"explorer.plot.placeOf({mark})")
    return tuple(pixels(page)[round(y), round(x)].tolist())


def shows(page, color):
    return (pixels(page) == color).all(-1).any()


def loop_around(page, marks):
    places = np.array([place_of(page, mark) for mark in marks])
    (west, north), (east, south) = places.min(0) - 6, places.max(0) + 6
    return [(west, north), (east, north), (east, south), (west, south), (west, north + 2)]


def drag(page, points):
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=2)
    page.mouse.up()


def touch(page, *paths):
    """Moves a finger along each path."""
    session = page.context.new_cdp_session(page)
    for step, points in enumerate(zip(*paths, strict=True)):
        fingers = [{"x": float(x), "y": float(y)} for x, y in points]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def saved_rows(page):
    with page.expect_download() as download:
        page.click("#save")
    return pd.read_csv(download.value.path())
