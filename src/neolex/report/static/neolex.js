// What report.html and the explorer share: the theme, the slur mask, and the report's filter.
"use strict";

// Storage throws in some private windows and for some local files; the page then just doesn't remember.
function remembered(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(`neolex-${name}`, value);
    return window[storage].getItem(`neolex-${name}`);
  } catch {
    return null;
  }
}

const lettersOf = (slur) => decodeURIComponent(slur.dataset.letters.replace(/../g, "%$&"));
const slursAreShown = () => document.getElementById("slurs").getAttribute("aria-pressed") === "true";

function showSlurs(shown) {
  for (const slur of document.querySelectorAll(".slur")) {
    slur.dataset.masked ??= slur.textContent;
    slur.textContent = shown ? lettersOf(slur) : slur.dataset.masked;
  }
  document.getElementById("slurs").setAttribute("aria-pressed", shown);
  remembered("sessionStorage", "slurs", shown);
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remembered("localStorage", "theme", root.dataset.theme);
}

function filterEntries(query) {
  const sought = query.trim().toLowerCase();
  for (const entry of document.querySelectorAll("details.entry")) {
    const texts = [...entry.querySelectorAll("summary .findable")].map((part) => part.textContent.toLowerCase());
    entry.hidden = !texts.some((text) => text.includes(sought));
  }
  document.getElementById("unmatched").hidden = document.querySelector("details.entry:not([hidden])") !== null;
}

function openLinkedEntry() {
  const entry = document.getElementById(location.hash.slice(1));
  if (!entry?.matches("details.entry")) return;
  entry.hidden = false;
  entry.open = true;
  entry.scrollIntoView();
}

document.documentElement.dataset.theme = remembered("localStorage", "theme") ?? "";
addEventListener("hashchange", openLinkedEntry);
addEventListener("DOMContentLoaded", () => {
  const slurs = document.getElementById("slurs");
  slurs.addEventListener("click", () => showSlurs(!slursAreShown()));
  showSlurs(remembered("sessionStorage", "slurs") === "true");
  document.getElementById("theme").addEventListener("click", switchTheme);
  document.getElementById("filter")?.addEventListener("input", (event) => filterEntries(event.target.value));
  openLinkedEntry();
});
