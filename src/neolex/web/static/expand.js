// Accepting and rejecting suggestions. The form holds the decisions, and the address follows it.
"use strict";

const expanding = document.getElementById("expanding");
const suggestions = () => [...expanding.querySelectorAll(".suggestion")];

function keepDecisions() {
  const fields = new FormData(expanding);
  history.replaceState(null, "", `?${new URLSearchParams(fields)}`);
  const [accepted, rejected] = ["accept", "reject"].map((name) => fields.getAll(name).length);
  document.getElementById("tally").value = `${accepted} accepted, ${rejected} rejected`;
}

function decideOn(suggestion, decision) {
  for (const box of suggestion.querySelectorAll("input")) box.checked = box.name === decision;
  keepDecisions();
}

expanding?.addEventListener("change", ({ target }) => {
  const suggestion = target.closest(".suggestion");
  if (suggestion) decideOn(suggestion, target.checked ? target.name : null);
  else if (target.type === "checkbox") keepDecisions();
});

expanding?.addEventListener("filled", () => {
  if (document.activeElement === document.body) suggestions()[0]?.focus({ preventScroll: true });
});

addEventListener("keydown", (event) => {
  if (!expanding || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox])")) return;
  const rows = suggestions();
  const at = Math.max(rows.indexOf(event.target.closest(".suggestion")), 0);
  const isDecided = (row) => row.querySelector(":checked");
  const key = event.key.toLowerCase();
  let next;
  if (!rows.length) return;
  else if (key === "j") next = at + 1;
  else if (key === "k") next = at - 1;
  else if (event.repeat) return;
  else if (key === "a" || key === "r") {
    decideOn(rows[at], key === "a" ? "accept" : "reject");
    next = at + 1;
  } else if (key === "u") {
    next = rows.slice(0, at + 1).findLastIndex(isDecided);
    if (next >= 0) decideOn(rows[next], null);
  } else return;
  event.preventDefault();
  rows[next]?.focus();
});
