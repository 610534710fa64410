from shimux_core.waits.echo import Echo

TYPED = 'input(); print("aaaaaaaaaaaaaaaaaaaaaaaaa DONE bbbbbbbbbbbbbbbbbbbbbbb" + "DONE")'


def test_a_line_that_python_breaks_into_rows_is_echo():
    """The rows are those of Python 3.14 at 30 columns."""
    echo = Echo()
    echo.remember_broken([TYPED], column=4, cols=30)

    def left_of(line, final=True):
        return echo.hide(line, final=final, at_prompt=False).strip()

    for row in ('>>> input(); print("aaaaaaaaa', "aaaaaaaaaaaaaaaa DONE bbbbbbb", 'bbbbbbbbbbbbbbbb" + "DONE")'):
        assert left_of(row) == left_of(row + "\\") == left_of(row[:25], final=False) == ""
    assert left_of("                 DONE bbbbbbb\\") == ""
    assert left_of("DONE") == "DONE"
