"""The page in a real browser."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from kubedrill.engine import host
from kubedrill.grading.grade import grade
from tests.samples import unpack

HOSTILE = '</pre></title></svg><script>document.title="run"</script><img src=x onerror=alert(1)>'


@pytest.fixture(scope="module")
def browser():
    if os.environ.get("CI"):
        host.install_missing({"chromium": "chromium"}, print, otherwise="the report's tests need")
    if not (program := next(filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser"))), None)):
        pytest.skip("THE REPORT WAS NOT OPENED IN A BROWSER, because neither chromium nor google-chrome is on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic", "--no-first-run"])


@pytest.fixture
def page(browser, invoke, tmp_path):
    unpack("fixed", tmp_path / "one")
    idle = unpack("idle", tmp_path / "two")
    idle.answer.write_text(json.dumps({"contributing_factors": [{"name": HOSTILE}, {"name": "x/Deployment/cart"}]}))
    idle.transcript.write_text(f"{json.dumps({'role': HOSTILE, 'content': HOSTILE})}\n{HOSTILE}\n")
    idle.log.write_text(HOSTILE * 10_000)
    idle.save_result(grade(idle.read()).model_copy(update={"agent": HOSTILE}))
    assert invoke("report", "one", "two", "--html=alone/report.html").exit_code == 0
    # Without the page's policy, so that escaping alone is what is tested.
    page, asked = browser.new_page(bypass_csp=True, offline=True), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "alone/report.html").as_uri())
    yield page
    assert asked == [(tmp_path / "alone/report.html").as_uri()]
    page.close()


def test_a_link_leads_to_an_episode_and_back(page):
    expect(page.locator("article").first).to_be_hidden()
    page.get_by_role("link", name="connection-hog/fixed").click()
    expect(page.locator("main")).to_be_hidden()
    episode = page.locator("article:target")
    expect(episode.get_by_role("row", name="cause gone")).to_contain_text("pass")

    paged, answered = (
        episode.locator(".timeline text", has_text=word).bounding_box() for word in ("paged", "answered")
    )
    actions = [action.bounding_box() for action in episode.locator("circle.action").all()]
    assert actions
    assert all(paged["x"] < action["x"] < answered["x"] + answered["width"] for action in actions)
    heights = episode.locator("polyline.errors").evaluate("line => [...line.points].map(point => point.y)")
    assert heights[0] == heights[-1] > min(heights)

    episode.get_by_role("link", name="All results").click()
    expect(page.get_by_role("heading", name="Scores, live")).to_be_visible()


def test_an_agents_text_stays_text_and_fits_a_phone(page):
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.get_by_role("link", name="connection-hog/idle").click()
    episode = page.locator("article:target")
    expect(episode.locator(".transcript dd")).to_have_text([HOSTILE] * 2)
    expect(episode.locator(".topology .wrong")).to_have_text("cart")
    expect(episode).to_contain_text("are left out here. agent.log has more")
    assert (page.title(), page.locator("script, img").count()) == ("kubedrill report", 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
