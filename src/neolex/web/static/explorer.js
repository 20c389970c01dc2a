// Keyboard shortcuts and forms. Every page is rendered by the server.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

addEventListener("keydown", (event) => {
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const target = all("[aria-keyshortcuts]").find((e) => e.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.select();
  else target.click();
});

// The slur mask stars a suggested community, and the field needs its real name.
addEventListener("input", ({ target }) => {
  const chosen = target.list && [...target.list.options].find((option) => option.value === target.value);
  if (chosen && chosen.dataset.name !== target.value) target.value = chosen.dataset.name;
});

// A second press before the next page arrives would save the same thing twice.
let saving = false;
addEventListener("pageshow", () => (saving = false));
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (saving) event.preventDefault();
  saving = true;
  setTimeout(() => (saving = false), 5000);
});

document.getElementById("back")?.addEventListener("click", () => history.back());
