// The keys n and p go to the next and the previous page, unless they are being typed into a field.
addEventListener("keydown", (event) => {
  const direction = { n: "next", p: "prev" }[event.key];
  if (direction && !event.ctrlKey && !event.metaKey && !event.altKey && !event.target.matches(".text")) {
    event.preventDefault();
    document.querySelector(`a[rel=${direction}]`)?.click();
  }
});
