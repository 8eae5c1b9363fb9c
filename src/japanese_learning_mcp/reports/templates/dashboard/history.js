// Opening and closing a history. Each word that is opened is a step in the browser's history, so Back closes it.
const dialog = byId("history");
// While Close is taking those steps back, a word that is opened has to wait.
let isClosing = false;
let waitingItem;

function showHistory(item) {
  const title = make("h2", { lang: "ja", id: "history-title" }, item.expression);
  byId("history-head").replaceChildren(title, (item.reading !== item.expression && japanese(item.reading)) || "");
  byId("history-body").replaceChildren(...historyOf(item));
  if (!dialog.open) dialog.showModal();
  byId("history-body").scrollTop = 0;
  byId("close").focus();
}

function openHistory(item) {
  if (isClosing) {
    waitingItem = item;
    return;
  }
  keepVisit({ seq: item.seq, steps: (visit().steps ?? 0) + 1 }, { asNewStep: true });
  showHistory(item);
}

function closeHistory() {
  dialog.close();
  const { steps } = visit();
  if (!steps || isClosing) return;
  // A browser keeps only so many steps, and ignores a jump past the oldest.
  if (steps < history.length) {
    isClosing = true;
    history.go(-steps);
  } else {
    keepVisit({ seq: null, steps: 0 });
  }
}

function followVisit() {
  isClosing = false;
  const item = itemsBySeq.get(visit().seq);
  if (waitingItem) openHistory(waitingItem);
  else if (item) showHistory(item);
  else dialog.close();
  waitingItem = undefined;
}

document.addEventListener("click", ({ target }) => {
  const word = target.closest("[data-item]");
  if (word) openHistory(itemsBySeq.get(Number(word.dataset.item)));
  // The dialog itself is hit only by a click on its backdrop.
  else if (target === dialog || target.id === "close") closeHistory();
});
dialog.addEventListener("cancel", closeHistory);
addEventListener("popstate", followVisit);
followVisit();
