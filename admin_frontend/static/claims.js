// What is selected in an article's text or headline fills the field that has `data-selection`.

const claimField = document.querySelector("[data-selection]");
let lastSelected = "";
document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const node = selection.anchorNode;
  const isInText = (node?.closest ? node : node?.parentElement)?.closest(".prose, h1");
  const isTyped = claimField.value !== lastSelected;
  if (!isInText || isTyped || (selection.isCollapsed && claimField.type !== "hidden")) return;
  claimField.value = lastSelected = selection.toString().replace(/\s+/g, " ").trim().slice(0, 2000);
});
