"""Record docs/demo.webp from the real app. The page's clock is stepped, so no frame is dropped."""

import io
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.harness import running

OUT = Path(__file__).parent.parent / "docs" / "demo.webp"
SENTENCE = "The food is not good"
FRAME_MS = 70
FRAMES_IN_MOTION = 11
SIZE = (960, 540)


class Film:
    """Screenshots, and how long each is shown."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int) -> None:
        """Add what is on screen."""
        shot = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        self.frames.append(shot.resize(SIZE, Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def step(self, beat: int) -> None:
        """Go on to the next beat, and film its motion if it has any."""
        self.page.keyboard.press("ArrowRight")
        self.page.wait_for_selector(f'#stage[data-beat="{beat}"]')
        if self.page.locator(".tracepulses .point").count():
            for _ in range(FRAMES_IN_MOTION - 1):
                self.page.clock.run_for(FRAME_MS)
                self.shoot(FRAME_MS)
        self.page.clock.run_for(1000)
        self.shoot(650)


def main() -> None:
    """Type the sentence, then step through it to the verdict."""
    with running() as bench, bench.page("auto") as page:
        page.clock.pause_at(time.time() + 60)
        film = Film(page)
        for length in range(0, len(SENTENCE) + 1, 2):
            page.fill("#sentence", SENTENCE[:length])
            film.shoot(110)
        page.keyboard.press("Enter")
        page.wait_for_selector(f'#stage[data-sentence="{SENTENCE}"]:focus')
        film.shoot(900)
        for beat in range(1, int(page.get_attribute("#stage", "data-beats") or 0) - 1):
            film.step(beat)
    film.durations[-1] = 3000
    first, *rest = film.frames
    first.save(OUT, save_all=True, append_images=rest, duration=film.durations, quality=70, kmax=0)
    print(f"{OUT.name}: {len(film.frames)} frames, {OUT.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
