// The second half of a slow double click lands on the page that the first half brought up.
// This is no module, so that it listens before that page has anything to click on.
(() => {
  const SLOWEST_MS = 900;
  const NEAR_PX = 8;
  const KEY = "pitbook-click";
  let earlier = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);

  addEventListener("input", () => (earlier = null), true);
  addEventListener("click", (event) => {
    const now = { at: Date.now(), x: event.clientX, y: event.clientY };
    const button = event.target.closest?.("button");
    if (earlier && now.at - earlier.at < SLOWEST_MS && Math.hypot(now.x - earlier.x, now.y - earlier.y) < NEAR_PX) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.detail > 0 && button?.form?.getAttribute("method") === "post" && button.form.dataset.draft !== "carry") {
      sessionStorage.setItem(KEY, JSON.stringify(now));
    }
  }, true);
})();
