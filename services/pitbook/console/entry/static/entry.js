// Keeps the hands on the keyboard while a round is typed.

const form = document.getElementById("entry");

form.addEventListener("input", ({ target }) => {
  const line = target.closest(".line");
  for (const shown of [line, line?.nextElementSibling]) if (shown) shown.hidden = false;
});

form.addEventListener("keydown", (event) => {
  const { name, value } = event.target;
  if (event.key !== "Enter" || !name || name === "reason") return;
  event.preventDefault();
  const fields = [...form.querySelectorAll("input, select")].filter((field) => field.offsetParent);
  const isLastBet = name.startsWith("stake-") && !value;
  const next = isLastBet ? form.elements.dealer : fields[fields.indexOf(event.target) + 1];
  next.focus();
  next.select();
});
