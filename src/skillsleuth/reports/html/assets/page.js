"use strict";

// Every page can be read without this script.

function searchTable(box) {
  const rows = [...document.getElementById(box.dataset.searches).tBodies[0].rows];
  const texts = rows.map((row) => row.textContent.toLowerCase());
  const count = box.parentElement.querySelector("output");
  const update = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    rows.forEach((row, at) => (row.hidden = !words.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    count.textContent = `${shown.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  };
  box.addEventListener("input", update);
  box.parentElement.hidden = false;
  update();
}

// The server marks part of a page as live for as long as its run goes on.
async function watch() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  await new Promise((wake) => setTimeout(wake, 3000));
  if (!document.hidden && !live.querySelector(":focus-visible")) {
    try {
      const response = await fetch(location.href);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.getElementById(live.id);
      const folds = live.querySelectorAll("details");
      fresh.querySelectorAll("details").forEach((fold, at) => (fold.open = (folds[at] ?? fold).open));
      live.replaceWith(fresh);
    } catch {
      // The server is away or busy. It may answer next time.
    }
  }
  watch();
}

// Older browsers do not open the <details> around a link's target.
function unfold() {
  const target = document.querySelector(":target");
  for (let fold = target; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
  target?.scrollIntoView();
}

addEventListener("hashchange", unfold);
document.querySelectorAll("[data-searches]").forEach(searchTable);
addEventListener("beforeprint", () => {
  document.querySelectorAll("details[data-print]").forEach((each) => (each.open = true));
});
watch();
