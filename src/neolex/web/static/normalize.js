// Copying normalized text, with its own letters where the page shows a slur's stars.
"use strict";

document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  const source = document.getElementById("result");
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
  else {
    // Browsers give the clipboard only to secure addresses, and a shared server may have none.
    source.hidden = false;
    source.select();
    document.execCommand("copy");
    source.hidden = true;
    target.focus();
  }
  document.getElementById("copied").value = "Copied";
});

addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!selection.rangeCount || event.target.matches?.("textarea, input")) return;
  const chosen = selection.getRangeAt(0).cloneContents();
  const slurs = chosen.querySelectorAll(".slur");
  if (!slurs.length) return;
  for (const slur of slurs) slur.textContent = lettersOf(slur);
  event.clipboardData.setData("text/plain", chosen.textContent);
  event.preventDefault();
});
