// Carries what was typed across a sign-in, a question or a switch of language.
// It stays in this tab, goes back only to the same user, and never holds a password.

const KEY = "pitbook-draft";
const OF_THE_MACRO = ["csrf_token", "form_key", "form_page"];
const { user, page } = document.body.dataset;
const forms = () => [...document.querySelectorAll("main form[method=post]")];
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const typedFields = (form) =>
  [...form.querySelectorAll("input, select, textarea")].filter((field) => field.name && !["hidden", "password", "file"].includes(field.type));

/** Like forms, such as those of a list's rows, differ in their hidden fields. */
function identity(form) {
  const fresh = [...OF_THE_MACRO, ...new FormData(form).getAll("form_fresh")];
  const hidden = [...form.querySelectorAll("[type=hidden]")].filter((field) => !fresh.includes(field.name));
  return JSON.stringify([form.getAttribute("action"), hidden.map((field) => field.value)]);
}

const read = () => JSON.parse(sessionStorage.getItem(KEY));
const write = (draft) => (draft ? sessionStorage.setItem(KEY, JSON.stringify(draft)) : sessionStorage.removeItem(KEY));
const carry = (isCarried) => write(read() && { ...read(), isCarried });

function restore(form, typed) {
  for (const field of typedFields(form)) {
    const values = typed.filter(([name]) => name === field.name).map(([, value]) => value);
    const before = [field.value, field.checked].join();
    if (isTicked(field)) field.checked = values.includes(field.value);
    else if (values.length) field.value = values[0];
    if (before === [field.value, field.checked].join()) continue;
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    document.getElementById("restored")?.removeAttribute("hidden");
  }
}

function keepDrafts() {
  // A refused form comes back filled in, with no typing on this page.
  const wasRefused = (form) => "wasSent" in document.body.dataset && form.getAttribute("action").split("?")[0] === location.pathname;
  const touched = new Set(forms().filter(wasRefused));
  let leaving;
  document.addEventListener("input", (event) => touched.add(event.target.form));
  document.addEventListener("submit", (event) => (leaving = event.target.dataset.draft));
  addEventListener("pagehide", () => {
    const typed = forms().filter((form) => touched.has(form)).map((form) => [
      identity(form),
      typedFields(form).filter((field) => !isTicked(field) || field.checked).map((field) => [field.name, field.value]),
    ]);
    write(typed.length && leaving !== "drop" ? { user, page, typed, isCarried: leaving === "carry" } : null);
  });

  const draft = read();
  write(null);
  if (!draft?.isCarried || draft.user !== user || draft.page !== page) return;
  const typed = new Map(draft.typed);
  for (const form of forms()) if (typed.has(identity(form))) restore(form, typed.get(identity(form)));
}

if (!user || document.querySelector("[data-interrupts]")) {
  carry(true);
  document.addEventListener("submit", ({ target }) => {
    if (target.dataset.draft === "send") carry(false);
    if (target.dataset.draft === "drop") write(null);
  });
} else {
  // After the page's other scripts, which listen for typing.
  addEventListener("DOMContentLoaded", keepDrafts);
}
