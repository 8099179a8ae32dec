// Steps through a round. The server has drawn the table after each step, inside a <template>.

const replay = document.getElementById("replay");
const steps = [...replay.querySelectorAll(".step")];
const list = replay.querySelector(".steps");
const stage = replay.querySelector(".stage");
const caption = replay.querySelector(".now");
const VERDICT = steps.length;
const verdict = { table: [...stage.childNodes], caption: [...caption.childNodes] };
let shown = VERDICT;

const MOVES = {
  first: () => 0,
  // From the verdict, forward starts again, so the right arrow alone plays the round.
  next: () => (shown === VERDICT ? 0 : shown + 1),
  previous: () => Math.max(shown - 1, 0),
  last: () => VERDICT,
};
const KEYS = { ArrowRight: "next", ArrowLeft: "previous", Home: "first", End: "last" };

function centre(step) {
  list.scrollTop = step.offsetTop - (list.clientHeight - step.offsetHeight) / 2;
}

function show(place) {
  // The table only ever grows, so that the controls do not move under the pointer.
  stage.style.minHeight = `${stage.offsetHeight}px`;
  shown = place;
  steps.forEach((step, at) => step.querySelector("button").setAttribute("aria-current", at === place ? "step" : "false"));
  const step = steps[place];
  if (step) {
    stage.replaceChildren(step.querySelector("template").content.cloneNode(true));
    caption.replaceChildren(`${step.value} / ${replay.dataset.total} · ${step.querySelector(".told").textContent}`);
    centre(step);
  } else {
    stage.replaceChildren(...verdict.table);
    caption.replaceChildren(...verdict.caption);
  }
}

replay.addEventListener("click", (event) => {
  const move = event.target.closest("[data-move]");
  const step = event.target.closest(".step");
  if (move) show(MOVES[move.dataset.move]());
  else if (step) show(steps.indexOf(step));
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select, textarea");
  if (isTyping || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  show(MOVES[KEYS[event.key]]());
});

addEventListener("resize", () => stage.style.removeProperty("min-height"));

const firstFault = replay.querySelector(".step.fault");
if (firstFault) centre(firstFault);

const whatIf = document.getElementById("what-if");
document.querySelector("a[href='#what-if']")?.addEventListener("click", (event) => {
  event.preventDefault();
  whatIf.open = true;
  whatIf.scrollIntoView();
  whatIf.querySelector("input:not([type=hidden]), select").focus({ preventScroll: true });
});
whatIf?.addEventListener("input", ({ target }) => {
  target.closest(".slot")?.classList.toggle("changed", target.value !== target.dataset.was);
});
whatIf?.addEventListener("focusin", ({ target }) => target.closest(".slot") && target.select());
