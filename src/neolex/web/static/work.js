// What the pages for people's work add to explorer.js: the kind of a meaning, splitting, and the sheet's upload.
"use strict";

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

// The file is sent as soon as it is chosen. A browser can't read it again once it has been saved over.
async function upload({ target: input }) {
  const [file] = input.files;
  const [refusal, output] = all("#refusal, #import output");
  if (!file) return;
  refusal.hidden = true;
  output.textContent = `Reading ${file.name}…`;
  try {
    const response = await fetch(`/sheets/upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
    const answer = await response.text();
    if (response.ok) return location.assign(answer);
    const isOurs = response.headers.get("content-type")?.startsWith("text/plain");
    refusal.textContent = isOurs ? `${answer}.` : `The sheet was refused (${response.status} ${response.statusText}).`;
  } catch {
    refusal.textContent = "The sheet didn't reach the server, and nothing was saved. Choose it again.";
  } finally {
    input.value = output.textContent = "";
  }
  refusal.hidden = false;
}

function chooseSide({ target }) {
  for (const choice of all(`.conflict [value=${target.dataset.side}]`)) choice.checked = true;
}

all("#splitting").forEach(setUpSplitting);
all("#import [type=file]").forEach((input) => input.addEventListener("change", upload));
all("[data-side]").forEach((button) => button.addEventListener("click", chooseSide));

// Says, while a meaning is typed, which kind it will get and what normalizing will then do.
function showKind(output) {
  const { word, sense, meaning, kind } = output.form.elements;
  let pause;
  async function show() {
    const text = meaning.value.trim();
    let found = kind.value && { kind: kind.value, replaces: !("explains" in kind.selectedOptions[0].dataset) };
    if (text && !found) {
      const response = await fetch(`/api/reviews/kind?${new URLSearchParams({ word: word.value, meaning: text, sense: sense?.value ?? "" })}`).catch(() => null);
      found = response?.ok && (await response.json().catch(() => null));
    }
    if (text !== meaning.value.trim() || (kind.value && kind.value !== found?.kind)) return;
    const effect = found?.replaces ? "Normalize will write this in the word's place." : "Normalize will leave the word as written.";
    output.textContent = text && found ? `Kind: ${found.kind}. ${effect}` : "";
  }
  output.form.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(show, 200);
  });
}

all("output.kind").forEach(showKind);
