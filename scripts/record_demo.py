"""Record docs/demo.webp from the real app. The page's clock is stepped, so no frame is dropped."""

import io
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import running

OUT = Path(__file__).parent.parent / "docs" / "demo.webp"
SENTENCE = "The pasta was amazing but the waiter was really rude"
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


def main() -> None:
    """Type the sentence, then play it to the verdict."""
    with running() as bench, bench.page("auto") as page:
        page.clock.pause_at(time.time() + 60)
        film = Film(page)
        for length in range(0, len(SENTENCE) + LETTERS_A_FRAME, LETTERS_A_FRAME):
            page.fill("#sentence", SENTENCE[:length])
            film.shoot()
        page.keyboard.press("Enter")
        page.wait_for_selector(f'#stage[data-sentence="{SENTENCE}"]:focus')
        loss = str(int(page.get_attribute("#stage", "data-beats") or 0) - 1)
        while page.get_attribute("#stage", "data-beat") != loss:
            film.shoot()
            page.clock.run_for(PAGE_MS)
    # The verdict comes first as well, for a viewer that shows only one frame.
    first, rest = film.frames[-1], film.frames
    durations = [ENDING_MS // 4, *film.durations[:-1], ENDING_MS]
    first.save(OUT, save_all=True, append_images=rest, duration=durations, quality=65, kmax=0)
    print(f"{OUT.name}: {sum(durations) / 1000:.0f} s, {OUT.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
