// The appendix is folded on a screen, but opens for its links and for the printer.

const appendices = document.querySelectorAll(".appendix");

addEventListener("beforeprint", () => appendices.forEach((it) => (it.open = true)));
for (const link of document.querySelectorAll("#contents a"))
  link.addEventListener("click", () => document.querySelector(`${link.hash}.appendix`)?.setAttribute("open", ""));
