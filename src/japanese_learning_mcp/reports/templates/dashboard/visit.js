// What the browser keeps for each step of Back and Forward: the table's controls, and the word whose history is open.
function visit() {
  return history.state ?? {};
}

/** A sandboxed preview refuses, and so does Safari when asked too often. */
function keepVisit(changes, { asNewStep = false } = {}) {
  const state = { ...visit(), ...changes };
  try {
    if (asNewStep) history.pushState(state, "");
    else history.replaceState(state, "");
  } catch {
    // The page works without it.
  }
}
