// What every page shares. Pages work without it, except that they do not refresh themselves.

import "./drafts.js";
import "./tables.js";

/** Fetches a page's own markup. A sign-in that has ended sends the browser to sign in again. */
async function fetchMarkup(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { "X-Requested-With": "fetch" } });
  if (response.status === 401) "wasSent" in document.body.dataset ? location.assign(document.body.dataset.page ?? "/") : location.reload();
  if (response.status >= 500 || response.status === 401) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function keepFresh(region) {
  const offline = document.getElementById("offline");
  const again = () => setTimeout(refresh, Number(region.dataset.refresh) * 1000);

  async function refresh() {
    if (document.hidden) return again();
    try {
      const fresh = (await fetchMarkup(location.href)).getElementById(region.id);
      if (!fresh?.dataset.refresh) return location.reload();
      const focused = region.contains(document.activeElement) ? document.activeElement : null;
      if (!focused?.matches("input, select, textarea")) {
        region.replaceChildren(...fresh.childNodes);
        if (focused?.href) [...region.querySelectorAll("a")].find((a) => a.href === focused.href)?.focus();
      }
      offline.hidden = true;
    } catch {
      offline.hidden = false;
    }
    again();
  }
  again();
}

document.querySelectorAll("[data-refresh]").forEach(keepFresh);

document.querySelector(".menu-button")?.addEventListener("click", ({ currentTarget: button }) => {
  button.ariaExpanded = String(button.ariaExpanded !== "true");
});

/** Scrolling the entry into view would also move where the Tab key starts. */
function showCurrentEntry(entry) {
  const menu = entry.parentElement;
  menu.scrollTop = entry.offsetTop + 2 * entry.offsetHeight - menu.clientHeight;
}

document.querySelectorAll(".menu [aria-current]").forEach(showCurrentEntry);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  // The book would act once anyway, but the first answer may hold a secret that is shown only once.
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  // A form that answers with a download leaves the page in place.
  setTimeout(() => form.removeAttribute("aria-busy"), 5000);
});

addEventListener("pageshow", () => {
  document.querySelectorAll("form[aria-busy]").forEach((form) => form.removeAttribute("aria-busy"));
});

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

/** A form with `data-preview` shows, in `data-into`, what the server makes of it as it is typed. */
function previewAsTyped(form) {
  const target = document.getElementById(form.dataset.into);
  let timer;
  let latest = 0;

  async function preview() {
    const asked = ++latest;
    const body = new URLSearchParams(new FormData(form));
    const answer = await fetchMarkup(form.dataset.preview, { method: "POST", body }).catch(() => null);
    // An answer that a later keystroke has overtaken would show the wrong verdict.
    if (asked !== latest) return;
    document.getElementById("offline").hidden = answer !== null;
    target.replaceChildren(...(answer?.body.childNodes ?? []));
    target.removeAttribute("aria-busy");
  }

  form.addEventListener("input", (event) => {
    if (event.target.name === "reason") return;
    target.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(preview, 150);
  });
  if (form.hasAttribute("data-typed")) preview();
}

document.querySelectorAll("form[data-preview]").forEach(previewAsTyped);

// A question is the answer to a form. Back or a reload should give that form, not the browser's warning.
if (document.getElementById("confirm") && document.body.dataset.page) history.replaceState(null, "", document.body.dataset.page);
