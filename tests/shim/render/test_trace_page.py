"""The page that `export` writes, in Chromium."""

import shutil

import pytest

MARKUP = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def test_the_page_replays_a_session_and_runs_none_of_its_text(box, browser):
    name = "<b>x"
    box.shimux("new", "-n", name)
    box.shimux("exec", name, f"echo '{MARKUP}'")
    box.shimux(
        "type",
        name,
        r"printf '\e[?1049h\e[Hfull %s' screen; read; printf '\e[?1049l'",
        "--enter",
        "--wait-for",
        "full sc",
    )
    box.shimux("mark", name, "inside")
    box.shimux("press", name, "Enter", "--wait-idle")
    box.run("shimux", "wait", name, MARKUP + "never", "--timeout", "0.1")
    box.kill_server()
    box.shimux("export", name, "-o", "a trace.html")

    page, faults, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url := (box.work / "a trace.html").as_uri())
    screen = page.locator("#screen")
    assert page.inner_text("h1") == name
    assert MARKUP in screen.inner_text() and "full screen" not in screen.inner_text()
    assert page.locator("#events .command code").first.inner_text() == f"echo '{MARKUP}'"
    assert page.locator("#events .input code").last.inner_text() == "<Enter>"
    assert MARKUP in page.inner_text("#events .wait.failed")
    page.click("#events .mark")
    assert screen.inner_text().strip() == "full screen"
    page.locator("#scrub").fill("0")
    assert "full" not in screen.inner_text() and MARKUP not in screen.inner_text()
    page.keyboard.press("End")
    assert MARKUP in screen.inner_text()
    # A screen may show for less time than there is between two looks at the page.
    screen.evaluate(
        """(screen) => new MutationObserver(() => {
            if (screen.textContent.includes("full screen")) screen.dataset.played = "yes";
        }).observe(screen, { childList: true })"""
    )
    page.click("#play")
    page.locator("#screen[data-played]").wait_for(state="attached")
    assert (faults, requests, page.locator("img").count()) == ([], [url], 0)


@pytest.mark.parametrize("mode", ["-echo", "raw -echo"])
def test_input_that_is_not_shown_is_not_recorded(box, mode):
    script = f"echo name:; read a; stty {mode}; echo secret:; head -c 15 >/dev/null; echo thanks; exec cat"
    box.shimux("run", "-d", "-n", "login", "--wait-for", "name:", "--", "sh", "-c", script)
    box.shimux("type", "login", "alice", "--enter", "--wait-for", "secret:")
    box.shimux("type", "login", "hunter2-hunter2", "--enter", "--wait-for", "thanks")
    page = box.shimux("export", "login", "--format", "html")
    assert '"input","alice' in page and '"input","\\u2026' in page
    assert "hunter" not in page


@pytest.mark.parametrize("going_on", [r"\r\n", r"\033[H\033[2J", "", r"\r\033[K"])
def test_a_password_is_not_recorded_because_later_output_has_the_same_word(box, going_on):
    script = f"stty raw -echo; printf secret:; head -c 9 >/dev/null; printf '{going_on}postgres=#'; exec cat"
    box.shimux("run", "-d", "-n", "login", "--wait-for", "secret:", "--", "sh", "-c", script)
    box.shimux("type", "login", "postgres", "--enter", "--wait-for", "=#")
    page = box.shimux("export", "login", "--format", "html")
    assert '"input","\\u2026' in page and '"input","postgres' not in page
