// The page as a whole: which section is in view, and whether its day is over.
function markSectionInView() {
  const links = [...document.querySelectorAll("nav a")];
  const reached = links.filter((link) => byId(link.hash.slice(1)).getBoundingClientRect().top < innerHeight / 3);
  const current = reached.at(-1) ?? links[0];
  for (const link of links) {
    if (link === current) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}

function sayIfStale() {
  byId("stale").hidden = Date.now() / 1000 <= data.dayEndsAt;
}

addEventListener("scroll", markSectionInView, { passive: true });
document.addEventListener("visibilitychange", sayIfStale);
markSectionInView();
sayIfStale();
