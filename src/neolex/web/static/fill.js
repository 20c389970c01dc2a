// Parts of a page that take long to work out, and panels that open a link's answer in place.
"use strict";

// The server renders and escapes every part. If it refuses, the reason is in the alert of its error page.
async function fill(place, address) {
  place.dataset.asked = address;
  place.setAttribute("aria-busy", "true");
  let content;
  try {
    const response = await fetch(address);
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    content = response.ok ? [...answer.body.childNodes] : [answer.querySelector("[role=alert]") ?? failure()];
  } catch {
    content = [failure()];
  }
  if (place.dataset.asked !== address) return; // a later question has overtaken this one
  place.replaceChildren(...content.filter((node) => !isSaidElsewhere(node, place)));
  place.setAttribute("aria-busy", "false");
  showSlurs(slursAreShown());
  place.dispatchEvent(new Event("filled", { bubbles: true }));
}

// The parts of a page share its question, so a bad one has them all refused for the same reason.
function isSaidElsewhere(node, place) {
  if (!place.dataset.fill || !node.matches?.("[role=alert]")) return false;
  const alerts = [...document.querySelectorAll("[data-fill] > [role=alert]")];
  return alerts.some((alert) => alert.textContent === node.textContent);
}

function failure() {
  const notice = Object.assign(document.createElement("p"), { className: "notice problem", role: "alert" });
  notice.textContent = "The server couldn't give this part. Load the page again to retry.";
  return notice;
}

let panelOpener = null;

function closePanel() {
  const panel = document.querySelector("aside.open");
  if (!panel) return;
  panel.classList.remove("open");
  panel.replaceChildren();
  panelOpener?.focus({ preventScroll: true });
}

addEventListener("click", async (event) => {
  if (event.target.closest("[data-closes]")) closePanel();
  const link = event.target.closest("[data-opens]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const panel = document.getElementById(link.getAttribute("aria-controls"));
  panelOpener = link;
  await fill(panel, link.dataset.opens);
  panel.classList.add("open");
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
});
addEventListener("keydown", (event) => event.key === "Escape" && closePanel());
addEventListener("submit", (event) => {
  if (event.target.dataset.waiting) event.submitter.textContent = event.target.dataset.waiting;
});

for (const place of document.querySelectorAll("[data-fill]")) fill(place, place.dataset.fill);
