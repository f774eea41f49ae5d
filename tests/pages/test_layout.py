"""In the real browser nothing scrolls, overlaps, sticks out or is too small to read."""

import pytest

from tests.pages.driver import LAPTOP, PHONE, beats, button, layout_faults, reaches, seek, visit

SCREENS = {
    "laptop": (LAPTOP, {"arithmetic": 1}),
    "desktop": ({"width": 1920, "height": 1080}, {}),
    "phone": (PHONE, {"arithmetic": 1}),
    "projector": ({"width": 1024, "height": 768}, {"present": 1, "arithmetic": 1}),
}
SENTENCES = [
    "The food is bad, not good",
    "It is a <b>x</b> 😀 supercalifragilisticexpialidocious film " * 20,
]
GAP_ABOVE_NOTE = """() => {
  const note = document.querySelector("#working .note");
  const shapes = [...document.querySelectorAll("#working .shape")];
  if (!note?.checkVisibility() || !shapes.length) return null;
  const lowest = Math.max(...shapes.map((shape) => shape.getBoundingClientRect().bottom));
  return note.getBoundingClientRect().top - lowest;
}"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("path", ["/", "/feedforward"])
def test_every_kind_of_beat_fits_the_screen(page, path, screen):
    size, mode = SCREENS[screen]
    page.set_viewport_size(size)
    visit(page, path, beat=1, **mode)
    faults = {}
    for sentence in SENTENCES:
        seek(page, sentence=sentence, beat=0, **mode)
        total = beats(page)
        for number in sorted({*range(7), *range(total - 3, total)}):
            seek(page, sentence=sentence, beat=number, **mode)
            faults |= dict.fromkeys(
                layout_faults(page, 18 if "present" in mode else 13), (sentence[:9], number)
            )
    assert not faults


def test_the_check_of_layout_finds_each_kind_of_fault(page):
    page.set_content(
        """<div class="scene" style="position: relative; width: 99px; height: 99px; font-size: 9px">
          <p style="position: absolute">one</p><p style="position: absolute">two</p>
          <p style="position: absolute; left: 5000px">far</p>
        </div>"""
    )
    assert set(layout_faults(page)) >= {
        "the page scrolls sideways",
        "“one” is 9 px",
        "“one” overlaps “two”",
        "“far” sticks out of scene",
    }
    page.set_content("")
    assert layout_faults(page) == ["there is no text to measure"]


def test_a_phone_shows_one_view_at_a_time(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=9)
    assert "one loop" not in page.text_content("#figure")
    button(page, "Show folded").click()
    size = button(page, "Show unrolled").bounding_box()
    assert size["width"] <= 100
    assert size["height"] <= 26
    assert "one loop" in page.text_content("#figure")
    assert not layout_faults(page)


@pytest.mark.parametrize("model", ["lecture", "reviews-rnn", "lecture-lstm"])
def test_shape_labels_stay_clear_of_the_note_under_the_working(page, model):
    page.set_viewport_size(LAPTOP)
    page.emulate_media(reduced_motion="reduce")
    visit(page, sentence="not good", model=model, arithmetic=1, beat=0)
    for number in range(beats(page)):
        reaches(page, number)
        gap = page.evaluate(GAP_ABOVE_NOTE)
        assert gap is None or gap >= 0, number
        page.keyboard.press("ArrowRight")
