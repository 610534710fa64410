import io
import json
import os
from xml.etree import ElementTree

import pytest
from PIL import Image

from shimux.render.asciicast import Moment, Recording, render_asciicast
from shimux.render.frame import CELL_HEIGHT, CELL_WIDTH, MARGIN, ImageFrame
from shimux.render.html import html_lines, html_page
from shimux.render.png import render_png
from shimux.render.shapes import character_shapes
from shimux.render.svg import render_svg
from shimux_core.base.errors import ShimuxError
from shimux_core.screen.palette import BACKGROUND, FOREGROUND
from shimux_core.screen.protocol import Attr, Run, Style


def picture(*rows, cols=4, cursor=None, cursor_style=0, scale=1):
    """Without its margin."""
    image = Image.open(io.BytesIO(render_png(ImageFrame(cols, list(rows), cursor, cursor_style), scale)))
    margin = MARGIN * scale
    return image.crop((margin, margin, image.width - margin, image.height - margin))


def colors(image, box=None):
    return {color for _, color in image.crop(box).getcolors(1 << 16)}


def cell(x, width=1):
    return (x * CELL_WIDTH, 0, (x + width) * CELL_WIDTH, CELL_HEIGHT)


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_lines_and_blocks_have_no_gaps(scale):
    width, height = CELL_WIDTH * scale, CELL_HEIGHT * scale
    assert colors(picture("─┼┬─", scale=scale), (0, height // 2, 4 * width, height // 2 + 1)) == {FOREGROUND}
    assert colors(picture("│", "├", "│", scale=scale), (width // 2, 0, width // 2 + 1, 3 * height)) == {FOREGROUND}
    assert colors(picture("████", "████", scale=scale)) == {FOREGROUND}


def test_every_box_and_block_character_has_a_shape_of_its_own():
    shapes = {character_shapes(chr(code)) for code in range(0x2500, 0x25A0) if chr(code) not in "░▒▓"}
    assert len(shapes) == 0xA0 - 3 and all(shapes)


def test_true_color_reverse_and_hidden():
    image = picture("\x1b[48;2;1;2;3m \x1b[0;7m \x1b[0;8mx\x1b[0m")
    assert [colors(image, cell(x)) for x in range(3)] == [{(1, 2, 3)}, {FOREGROUND}, {BACKGROUND}]


def test_styles_and_symbols_all_look_different(caplog):
    rows = ["a", *(f"\x1b[{code}ma" for code in (1, 2, 3, 4, 9, "4:3")), "✔", "λ", "ж", "⣿", "\u2800", "é"]
    assert len({picture(row).tobytes() for row in rows}) == len(rows)
    assert colors(picture("\u00a0\u3000")) == {BACKGROUND}
    assert not caplog.text


def test_other_scripts_and_emoji_come_from_the_system(caplog):
    pictures = [picture(row) for row in "日本한🚀✅"]
    if caplog.text and not os.environ.get("SHIMUX_TEST_ALL_PROGRAMS"):
        pytest.skip(caplog.messages[0])
    assert not caplog.text and len({one.tobytes() for one in pictures}) == len(pictures)
    assert any(green > red + 40 and green > blue + 40 for red, green, blue in colors(pictures[-1]))


def test_a_character_that_no_font_has_is_named_despite_a_damaged_font(box):
    (box.home / ".fonts").mkdir()
    (box.home / ".fonts" / "damaged.ttf").write_text("no font")
    box.shimux("run", "-d", "-n", "odd", "--wait-for", "end", "--", "sh", "-c", "echo '\U0010fff0 end'; cat")
    done = box.run("shimux", "screenshot", "odd", "-o", "odd.png", check=True)
    assert done.stderr.startswith("shimux: no font has U+10FFF0, ") and "fonts-noto" in done.stderr
    assert Image.open(box.work / "odd.png").format == "PNG"


def test_a_wide_character_takes_two_cells():
    assert colors(picture("日█"), cell(2)) == {FOREGROUND}


def test_the_cursor():
    assert colors(picture("a", cursor=[2, 0]), cell(2)) == {FOREGROUND}
    bar = picture("", cursor=[0, 0], cursor_style=6)
    assert (bar.getpixel((0, 5)), bar.getpixel((5, 5))) == (FOREGROUND, BACKGROUND)


def test_a_huge_png_is_refused():
    with pytest.raises(ShimuxError, match="too large"):
        render_png(ImageFrame(5000, [""] * 1000, None))


def test_text_stays_text_in_svg():
    root = ElementTree.fromstring(render_svg(ImageFrame(30, ['<a>&"x \x1b[1m日\uffff'], None, title="</title>\udcff")))
    texts = root.findall("{*}text")
    assert [text.text for text in texts][:2] == ['<a>&"x', "日"]
    assert texts[1].get("font-weight") == "bold"
    assert root.find("{*}title").text == "</title>\ufffd"


def test_text_stays_text_in_html_and_only_web_links_are_links():
    runs = [
        Run("<b>é", Style(fg=(1, 2, 3), attrs=Attr.BOLD)),
        Run("a", Style(link='https://example.org/"><i>')),
        Run("b", Style(link="javascript:alert(1)")),
    ]
    root = ElementTree.fromstring(html_page(html_lines([runs])))
    assert "".join(root.itertext()) == "\n<b>éab"
    assert [child.get("href") for child in root] == [None, 'https://example.org/"><i>']
    assert root[0].get("style") == "color:#010203;font-weight:bold"


def test_an_asciicast_has_times_resizes_and_whole_characters():
    moments = [Moment(10, 100.0, 80, 24), Moment(12, 100.5, 80, 24), Moment(14, 99.0, 40, 10)]
    lines = render_asciicast(Recording("aéb".encode() + b"\xff", moments, "name", "xterm")).splitlines()
    assert [json.loads(line) for line in lines] == [
        {"version": 2, "width": 80, "height": 24, "timestamp": 100, "title": "name", "env": {"TERM": "xterm"}},
        [0, "o", "a"],
        [0.5, "o", "éb"],
        [0.5, "r", "40x10"],
        [0.5, "o", "\ufffd"],
    ]
