// Copies the formula that the answers give into its field, to be edited.
document.getElementById("plan").addEventListener("click", ({ target }) => {
  if (!target.dataset.formula) return;
  const field = document.getElementById("id_formula");
  field.closest("details")?.setAttribute("open", "");
  field.value = target.dataset.formula;
  field.focus();
});
