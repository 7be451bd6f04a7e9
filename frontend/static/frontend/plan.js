// Copies the formula that the answers give into its field, to be edited.

const formula = document.getElementById("id_formula");
let copied = null;

document.getElementById("plan").addEventListener("click", ({ target }) => {
  if (!target.dataset.formula) return;
  formula.closest("details")?.setAttribute("open", "");
  formula.value = copied = target.dataset.formula;
  formula.focus();
});

// A copy that was never edited must not overrule a later tick. This runs before the plan is asked for.
document.getElementById("questions").addEventListener(
  "change",
  ({ target }) => {
    if (target.type === "checkbox" && formula?.value === copied) formula.value = "";
  },
  { capture: true },
);
