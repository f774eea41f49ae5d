"""Record the README's pictures. The page's clock is stepped, so no frame is dropped."""

import io
import sys
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import Bench, running

DOCS = Path(__file__).parent.parent / "docs"
# The model and the sentence of each.
FILMS = {
    "demo": ("auto", "The pasta was amazing but the waiter was really rude"),
    "writer": ("names", "li"),
}
# The film runs quicker than the page, and cuts short the time that the page leaves for reading.
FRAME_MS, PAGE_MS, LONGEST_PAUSE_MS, ENDING_MS = 60, 130, 180, 3500
LETTERS_A_FRAME = 6
SIZE = (960, 540)


class Film:
    """Screenshots, and how long each is shown."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self) -> None:
        """Add what is on screen, or hold the last frame a little longer if nothing has changed."""
        shot = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        frame = shot.resize(SIZE, Image.Resampling.LANCZOS)
        if self.frames and frame == self.frames[-1]:
            self.durations[-1] = min(self.durations[-1] + FRAME_MS, LONGEST_PAUSE_MS)
        else:
            self.frames.append(frame)
            self.durations.append(FRAME_MS)


def record(bench: Bench, name: str, model: str, sentence: str) -> None:
    """Type a sentence, then play it to the verdict."""
    with bench.page(model) as page:
        page.clock.pause_at(time.time() + 60)
        film = Film(page)
        for length in range(0, len(sentence) + LETTERS_A_FRAME, LETTERS_A_FRAME):
            page.fill("#sentence", sentence[:length])
            film.shoot()
        page.keyboard.press("Enter")
        page.wait_for_selector(f'#stage[data-sentence="{sentence}"]:focus')
        loss = str(int(page.get_attribute("#stage", "data-beats") or 0) - 1)
        while page.get_attribute("#stage", "data-beat") != loss:
            film.shoot()
            page.clock.run_for(PAGE_MS)
    # The verdict comes first as well, for a viewer that shows only one frame.
    first, rest, out = film.frames[-1], film.frames, DOCS / f"{name}.webp"
    durations = [ENDING_MS // 4, *film.durations[:-1], ENDING_MS]
    first.save(out, save_all=True, append_images=rest, duration=durations, quality=65, kmax=0)
    print(f"{out.name}: {sum(durations) / 1000:.0f} s, {out.stat().st_size / 1e6:.2f} MB")


def main() -> None:
    """Record those that are named, or else all."""
    with running() as bench:
        for name in sys.argv[1:] or FILMS:
            record(bench, name, *FILMS[name])


if __name__ == "__main__":
    main()
