"""In the real browser nothing scrolls, overlaps, sticks out or is too small to read."""

from urllib.parse import urlencode

import pytest

from tests.pages.driver import LAPTOP, PHONE, beats, button, layout_faults, reaches, visit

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

        def seek(number, sentence=sentence):
            fragment = urlencode({"sentence": sentence, "beat": number} | mode)
            page.evaluate("fragment => location.hash = fragment", fragment)
            reaches(page, number)

        seek(0)
        total = beats(page)
        for number in sorted({*range(7), *range(total - 3, total)}):
            seek(number)
            faults |= dict.fromkeys(
                layout_faults(page, 18 if "present" in mode else 13), (sentence[:9], number)
            )
    assert not faults


def test_a_phone_shows_one_view_at_a_time(page):
    page.set_viewport_size(PHONE)
    visit(page, beat=9)
    assert "Folded" not in page.text_content("#figure")
    button(page, "Show folded").click()
    size = button(page, "Show unrolled").bounding_box()
    assert size["width"] <= 100
    assert size["height"] <= 26
    assert "Folded" in page.text_content("#figure")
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
