// Takes the scroll position and the focus to what is new: a part's heading, or the verdict on a prediction.

const seen = new WeakMap();

export default function ({ parentElement, data }) {
  const before = seen.get(parentElement);
  seen.set(parentElement, data);
  const moved = before?.place !== data.place;
  if (!before || (!moved && before.revealed === data.revealed)) return;
  const box = data.revealed ? ".st-key-learn-verdict" : ".st-key-learn-predict";
  requestAnimationFrame(() => {
    const target = document.querySelector(moved ? ".st-key-mcpe-learn h1" : box);
    if (!target) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    const { top } = target.getBoundingClientRect();
    // On a wide screen the result is beside the verdict, from the top of the page.
    const beside = !moved && matchMedia("(min-width: 641px)").matches;
    if (moved || beside) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    else if (top < 60 || top > innerHeight / 2) target.scrollIntoView();
  });
}
