// Refuses files past the limit before the browser spends minutes sending them.

for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > Number(input.dataset.limit) ? input.dataset.complaint : "");
    input.reportValidity();
  });
}
