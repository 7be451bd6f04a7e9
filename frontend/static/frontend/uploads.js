// Takes files that are dropped anywhere on the page, and refuses those past the limit before the
// browser spends minutes sending them.

for (const input of document.querySelectorAll("input[data-limit]")) {
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > Number(input.dataset.limit) ? input.dataset.complaint : "");
    input.reportValidity();
  });
}

const dropForm = document.querySelector("form[data-drop]");
// A field for files takes those that are dropped on it by itself.
const isOurs = (event) => event.dataTransfer.types.includes("Files") && event.target.type !== "file";

addEventListener("dragover", (event) => {
  if (!isOurs(event)) return void delete document.body.dataset.dropping;
  event.preventDefault();
  document.body.dataset.dropping = dropForm.dataset.drop;
});
addEventListener("dragleave", (event) => event.relatedTarget || delete document.body.dataset.dropping);
addEventListener("drop", (event) => {
  delete document.body.dataset.dropping;
  if (!isOurs(event)) return;
  event.preventDefault();
  dropForm.closest("details")?.setAttribute("open", "");
  dropForm.elements.file.files = event.dataTransfer.files;
  dropForm.elements.file.dispatchEvent(new Event("change"));
  dropForm.requestSubmit();
});
