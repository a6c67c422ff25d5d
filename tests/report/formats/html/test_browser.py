"""The page in a real browser."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from kubedrill.engine import host
from kubedrill.grading.grade import grade
from tests.report.results import write_run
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
    assert (page.title().startswith(HOSTILE), page.locator("script, img").count()) == (True, 1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert episode.locator(".timeline text").first.bounding_box()["height"] >= 10


def test_an_episode_is_told_as_a_story(page):
    page.get_by_role("link", name="connection-hog/fixed").click()
    episode = page.locator("article:target")
    expect(episode.locator("section h2").first).to_have_text("The request")
    expect(episode.locator("section", has_text="What was wrong")).to_contain_text("takes all of the database's")
    expect(episode.locator("tr.write")).to_contain_text("delete Job/payments-recon")
    expect(episode.locator(".timeline")).to_contain_text("recovered at")
    expect(episode.get_by_role("heading", name="What it left undone")).to_have_count(0)

    episode.get_by_role("link", name="The list").click()
    page.get_by_role("link", name="connection-hog/idle").click()
    expect(episode.locator("tr.write")).to_have_count(0)
    expect(episode.locator("section", has_text="What it left undone")).to_contain_text("The gate recovered failed")


@pytest.fixture
def listing(browser, invoke, tmp_path):
    """A report of several tasks, under its own content security policy."""
    for name, scores, family, difficulty, agent_s in [
        ("dns", [1, 0, 1], "network", "hard", 90),
        ("port", [1], "network", "easy", 1000),
        ("lock", [0], "pool", "hard", 200),
        ("lost", [None], "pool", "hard", None),
    ]:
        task = {"digest": "d", "faults": [name], "families": [family], "difficulty": difficulty}
        write_run(tmp_path / "one", {name: scores}, agent="a & b", task=task, timing={"agent_s": agent_s})
    write_run(tmp_path / "two", {"other": [0]}, agent="c")
    assert invoke("report", "one", "two").exit_code == 0
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "one/report.html").as_uri())
    yield page
    page.close()


def shown(page):
    return page.locator("#episodes tbody tr:visible td:first-child")


def test_the_list_is_filtered_and_sorted(listing):
    listing.get_by_label("family").select_option("network")
    listing.get_by_label("difficulty").select_option("hard")
    expect(shown(listing)).to_have_text(["dns/1", "dns/2", "dns/3"])
    listing.get_by_role("button", name="Clear").click()
    listing.get_by_label("search").fill("LOCK")
    expect(shown(listing)).to_have_text(["lock/1"])
    listing.get_by_role("button", name="Clear").click()
    listing.get_by_role("button", name="time").dblclick()
    assert shown(listing).all_inner_texts()[:3] == ["port/1", "lock/1", "dns/1"]


def test_a_count_leads_to_its_episodes_and_a_repeat_to_the_others(listing):
    failures = listing.locator("section", has_text="Why episodes failed").get_by_role("link")
    for _ in range(2):
        listing.get_by_role("button", name="Clear").click()
        failures.first.click()
        expect(shown(listing)).to_have_text(["dns/2", "lock/1"])
    listing.get_by_role("link", name="dns/2").click()
    expect(listing).to_have_title("a & b on dns/2: stopped early")
    expect(listing.locator("article:target")).to_contain_text("It solved 2 of 3 graded repeats")
    listing.get_by_role("link", name="repeat 3").click()
    expect(listing).to_have_title("a & b on dns/3: solved")

    listing.get_by_role("link", name="All results").click()
    listing.get_by_role("row", name="ended in an error").get_by_role("link").click()
    expect(shown(listing)).to_have_text(["lost/1"])
