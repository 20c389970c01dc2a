// Keyboard shortcuts, the splitting task and the sheet's upload. Every page is rendered by the server.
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

function setUpSplitting(form) {
  const groups = form.querySelector("#groups");
  const chosen = () => all(".word[aria-pressed=true]", groups);

  function update() {
    for (const group of all(".group", groups)) if (!group.querySelector(".word")) group.remove();
    const words = all(".group", groups).map((group) => all(".word", group).map((word) => word.value));
    form.elements.groups.value = JSON.stringify(words);
    form.querySelector("#saving").textContent = `Save as ${words.length} group${words.length > 1 ? "s" : ""}`;
    form.querySelector("#new-group").disabled = !chosen().length;
    for (const here of all(".here", groups)) here.disabled = chosen().every((word) => here.parentNode.contains(word));
    // Words that are chosen but not yet moved would be saved as if they fitted.
    form.querySelector(".primary").disabled = chosen().length > 0;
  }

  function moveTo(group) {
    const moved = chosen();
    for (const word of moved) word.setAttribute("aria-pressed", false);
    group.querySelector(".here").before(...moved);
    moved[0].focus();
    update();
  }

  groups.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.matches(".here")) return moveTo(button.parentNode);
    button?.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    update();
  });
  form.querySelector("#new-group").addEventListener("click", () => {
    moveTo(groups.appendChild(form.querySelector("template").content.firstElementChild.cloneNode(true)));
  });
  update();
}

async function importSheet(event) {
  event.preventDefault();
  const { sheet, reviewer } = event.target.elements;
  const output = event.target.querySelector("output");
  const [file] = sheet.files;
  const query = new URLSearchParams({ format: /\.xlsx$/i.test(file.name) ? "xlsx" : "csv", reviewer: reviewer.value });
  const headers = { "Content-Type": "application/octet-stream" };
  output.textContent = "Importing…";
  try {
    const response = await fetch(`/api/sheet?${query}`, { method: "POST", headers, body: file });
    const answer = await response.json();
    output.textContent = response.ok ? `Decisions saved: ${answer.length}.` : `Nothing was saved: ${answer.detail}.`;
  } catch {
    output.textContent = "The server didn't answer. If the sheet is large, import it with neolex reviews import.";
  }
}

all("#splitting").forEach(setUpSplitting);
document.getElementById("import")?.addEventListener("submit", importSheet);
