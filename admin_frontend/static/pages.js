// Conveniences only: every page works without this script.

const all = (selector) => [...document.querySelectorAll(selector)];
const FIELDS = "textarea, select, input:not([type=checkbox])";

// Keys. An element names its own in `data-key`; "g q" is g and then q.
// Those that act on a selection wait until there is one.
const KEYED = "[data-key]:not(.selection:not(:has(input:checked)) *)";
const withKey = (keys) => all(KEYED).find((element) => element.dataset.key === keys);
let previousKey = "";
let isLeaving = false; // what is typed for the next page must not act on this one
addEventListener("pageshow", () => (isLeaving = false));
if (location.hash === "#type") withKey("/")?.focus();

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || localStorage.shortcuts === "off") return;
  if (event.target.matches(FIELDS)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (isLeaving || (document.querySelector(":popover-open") && event.key !== "?")) return;
  const keys = previousKey === "g" ? `g ${event.key}` : event.key;
  previousKey = keys;
  const rows = all("[data-row]");
  const row = document.activeElement.closest("li, tr");
  const target = withKey(keys);
  if (target) {
    event.preventDefault();
    target.closest("details")?.setAttribute("open", ""); // nothing that is folded away takes the focus
    if (target.matches(FIELDS)) target.focus();
    else if (!event.repeat) target.click(); // a key held down must not mark story after story
  } else if (keys === "j" || keys === "k") {
    const at = rows.indexOf(row?.querySelector("[data-row]"));
    rows[Math.max(at + (keys === "j" ? 1 : -1), 0)]?.focus();
  } else if (keys === "x") {
    row?.querySelector("input[type=checkbox]")?.click();
  } else if (keys === "/" && withKey("g s")) {
    event.preventDefault();
    isLeaving = true;
    location = `${withKey("g s").href}#type`;
  }
});

// A field with `data-draft` keeps its text in this tab until its form is sent, whatever is opened meanwhile.
for (const field of all("[data-draft]")) {
  field.value ||= sessionStorage.getItem(field.dataset.draft) ?? "";
  field.oninput = () => sessionStorage.setItem(field.dataset.draft, field.value);
  field.form.addEventListener("submit", () => sessionStorage.removeItem(field.dataset.draft));
}

const shortcuts = document.getElementById("use-shortcuts");
if (shortcuts) {
  shortcuts.checked = localStorage.shortcuts !== "off";
  shortcuts.onchange = () => (localStorage.shortcuts = shortcuts.checked ? "on" : "off");
}

// A form is sent once, however often its key or button is pressed while the answer is on its way.
document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (form.method !== "post") return;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000);
});

for (const master of all("[data-ticks]")) {
  master.onchange = () => {
    for (const box of all(`input[name=${master.dataset.ticks}]`)) box.checked = master.checked;
  };
}

for (const field of all(".secret")) field.onfocus = () => field.select();

for (const field of all("[data-fault]")) {
  field.focus();
  field.setSelectionRange(+field.dataset.fault, +field.dataset.fault + 1);
}

if (matchMedia("(width < 56rem)").matches) {
  for (const details of all("[data-fold-when-narrow]")) details.open = false;
}

// An element with `data-poll` is replaced by its namesake at that address, for as long as that has one too.
async function poll(element, pause = 700) {
  if (!element?.dataset.poll) return;
  await new Promise((resolve) => setTimeout(resolve, pause));
  const answer = await fetch(element.dataset.poll).catch(() => null);
  const page = answer?.ok && new DOMParser().parseFromString(await answer.text(), "text/html");
  const fresh = page && page.getElementById(element.id);
  if (fresh && !fresh.isEqualNode(element) && !element.contains(document.activeElement)) {
    element.replaceWith(fresh);
    element = fresh;
  }
  poll(element, Math.min(pause * 1.15, 30000));
}
poll(document.querySelector("[data-poll]"));
