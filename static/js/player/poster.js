/** The opening picture that comes with the page, and how it gives way to Plotly's. */

const FADE_MS = 200;

/**
 * Where Plotly has just drawn the same picture, the poster ends its motion and then fades, so
 * that nothing jumps. Otherwise it goes at once.
 * @param {boolean} same
 * @returns {boolean} whether the poster shows this beat's motion, so that the stage need not
 */
export function retirePoster(same) {
  const poster = document.getElementById("poster");
  if (!poster) return false;
  if (!same || !poster.querySelector("svg") || document.documentElement.matches(".linked")) {
    poster.remove();
    return false;
  }
  const motions = poster.getAnimations({ subtree: true }).map(({ finished }) => finished);
  Promise.allSettled(motions).then(() => {
    poster.animate({ opacity: 0 }, FADE_MS).onfinish = () => poster.remove();
  });
  return true;
}
