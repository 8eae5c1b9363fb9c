// Buttons and keys. One action runs at a time, and a failed one can be tried again.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 30;
// Safari ends a composition before it sends the Enter that ended it, and marks that key with this code.
const INPUT_METHOD_KEY_CODE = 229;

const mainBox = document.querySelector("main");
const troubleBox = document.getElementById("trouble");
let running;
let lastClick;

function act(action) {
  if (running) return;
  mainBox.setAttribute("aria-busy", "true");
  running = Promise.resolve()
    .then(action)
    .catch((error) => showTrouble(error, action))
    .finally(() => {
      running = undefined;
      mainBox.setAttribute("aria-busy", "false");
    });
}

function showTrouble(error, action) {
  const again = button("button.primary", label("try_again"), action);
  const skip = sitting?.card && button("button", label("skip"), actions.skip);
  troubleBox.replaceChildren(
    element("p", label("trouble")),
    element("p.soft", error.message),
    element("div.choices", again, skip),
  );
  if (document.hasFocus()) again.focus();
}

function button(selector, text, action, key) {
  const node = element(selector, text);
  if (key) node.setAttribute("aria-keyshortcuts", key);
  node.addEventListener("click", (event) => {
    if (isSecondTap(event)) return;
    lastClick = event;
    act(action);
  });
  return node;
}

/** The one that Space and Enter press. */
function mainButton(text, action) {
  return button("button.primary.main", text, action);
}

/** By then another button stands under the finger. Not every browser counts taps as it counts clicks. */
function isSecondTap(event) {
  const areBothPointed = event.detail > 0 && lastClick?.detail > 0;
  if (!areBothPointed || event.timeStamp - lastClick.timeStamp > DOUBLE_TAP_MS) return false;
  const distance = Math.hypot(event.screenX - lastClick.screenX, event.screenY - lastClick.screenY);
  return event.detail > 1 || (matchMedia("(hover: none)").matches && distance < DOUBLE_TAP_PIXELS);
}

function isComposing(event) {
  return event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE;
}

addEventListener("keydown", (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const isPress = event.key === " " || event.key === "Enter";
  if (isPress && event.target.matches("button") && !event.repeat) return;
  const shortcut = `[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`;
  const target = mainBox.querySelector(isPress ? "button.main" : shortcut);
  if (isPress || target) event.preventDefault();
  if (!event.repeat) target?.click();
});
