import re

import pytest

import shimux


def test_wait_next_mixes_text_and_expressions(inside):
    with shimux.launch(["sh", "-c", "echo 'a.c (1) abc'; echo 'error 7'; cat"]) as t:
        patterns = ["a.c", re.compile(r"\((\d)\)")]
        assert [(found.index, found.groups) for found in (t.wait_next(patterns), t.wait_next(patterns))] == [
            (0, []),
            (1, ["1"]),
        ]
        with pytest.raises(shimux.WaitError, match="error 7") as failure:
            t.wait_next(patterns, fail_on=re.compile("ERROR", re.IGNORECASE))
        assert failure.value.code == "failed"


def test_exec_hands_over_output_and_resumes(inside):
    parts = []
    with shimux.launch() as t:
        assert t.exec("echo one; read -p 'Go on? ' x; echo got $x", on_output=parts.append).outcome == "needs_input"
        assert "".join(parts).startswith("one\n")
        t.type("yes", enter=True)
        assert t.exec(resume=True).output.endswith("got yes\n")
