addEventListener("keydown", (event) => {
  const direction = { n: "next", p: "prev" }[event.key];
  if (direction && !event.ctrlKey && !event.metaKey && !event.altKey) {
    document.querySelector(`a[rel=${direction}]`)?.click();
  }
});
