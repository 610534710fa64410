"""Real agent programs, against a mock of their APIs: `pytest tests/peers/agent_programs.py`.

Each is skipped unless it is on PATH (npm: @anthropic-ai/claude-code, @openai/codex, @google/gemini-cli). It gets the
sandbox's HOME and variables and a made-up key, with its telemetry and update checks off.
"""

import json
import shutil

import pytest

from support.model_api import ModelApi

CODEX = """
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }}
"""
GEMINI = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "model": {"name": "gemini-2.5-flash"},
}
FIRST_QUESTIONS = {
    "claude": {"Trust this folder": ["down", "enter"], "use this API key": ["up", "enter"]},
    "codex": {},
    "gemini": {"Do you trust the files": ["enter"]},
}


@pytest.fixture
def api(box):
    api = ModelApi()
    files = {
        ".claude.json": json.dumps({"hasCompletedOnboarding": True, "theme": "dark"}),
        ".codex/config.toml": CODEX.format(url=api.url),
        ".gemini/settings.json": json.dumps(GEMINI),
    }
    for name, text in files.items():
        (box.home / name).parent.mkdir(exist_ok=True)
        (box.home / name).write_text(text)
    box.env |= dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), api.url)
    box.env |= dict.fromkeys(("ANTHROPIC_API_KEY", "GEMINI_API_KEY", "MOCK_KEY"), "made-up")
    box.env |= dict.fromkeys(("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"), "1")
    yield api
    api.release.set()
    api.shutdown()
    api.server_close()


@pytest.mark.timeout(300)
@pytest.mark.parametrize("kind", FIRST_QUESTIONS)
def test_turns_end_when_they_are_over_however_that_comes_about(box, api, kind):
    for program in (kind, "node"):
        (box.bin / program).symlink_to(shutil.which(program) or pytest.skip(f"{program} is not installed"))
    box.shimux("agent", "spawn", kind)
    for question, keys in FIRST_QUESTIONS[kind].items():
        box.shimux("wait", kind, question, "--screen", "--keep-waiting", "--timeout", "1m")
        box.shimux("wait", kind, "--idle", "--idle-time", "1s")
        box.shimux("press", kind, *keys, "--wait-gone", question, "--keep-waiting")
    if kind == "gemini":
        # It starts again once the folder is trusted.
        box.shimux("wait", kind, "Type your message", "--screen", "--keep-waiting", "--timeout", "1m")

    def turn(*words, timeout="1m"):
        return box.run("shimux", "agent", *words, "--timeout", timeout)

    assert "answer A" in turn("type", kind, "say-A", "--wait-turn").stdout
    assert turn("type", kind, "slow-B", "--wait-turn", timeout="10s").returncode == 124
    api.release.set()
    assert turn("wait", kind, "--turn").stdout.strip("✦ \n") == "answer B"
    assert "refused by the mock" in turn("type", kind, "fail-C", "--wait-turn").stdout
    api.release.clear()
    turn("type", kind, "slow-D")
    box.shimux("wait", kind, "esc to (interrupt|cancel)", "--regex", "--screen")
    box.shimux("press", kind, "escape")
    assert turn("wait", kind, "--turn").returncode == 0
