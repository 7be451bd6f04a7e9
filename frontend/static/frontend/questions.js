// Whatever has been typed goes along to another question in its address, and so comes back too.

const choices = document.getElementById("choices");

function isChanged(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  return field.selectedIndex !== Math.max([...field.options].findIndex((it) => it.defaultSelected), 0);
}

function withTyped(address) {
  const query = address.searchParams;
  const typed = new FormData(choices);
  for (const field of choices.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    const isReading = field.name.startsWith("read-");
    if (isReading && !isChanged(field) && !choices.dataset.sentBack) continue;
    // The usual band belongs to its question, unless a person has asked for it.
    if (field.name === "height_band" && !isChanged(field) && !query.has(field.name)) continue;
    const isOwn = choices.dataset.ownToAModel.split(" ").includes(field.name);
    const key = isOwn ? `${choices.dataset.model}.${field.name}` : field.name;
    const values = typed.getAll(field.name).filter(Boolean);
    query.delete(field.name);
    query.delete(key);
    for (const value of values) query.append(key, value);
    if (isReading && !values.length) query.set(key, "");
  }
  return address;
}

for (const card of choices.querySelectorAll(".questions a"))
  card.addEventListener("click", () => (card.href = withTyped(new URL(card.href))));

// A refusal may stand far down the page.
if (choices.dataset.sentBack) choices.querySelector("[role=alert]:not([hidden])")?.scrollIntoView({ block: "center" });
