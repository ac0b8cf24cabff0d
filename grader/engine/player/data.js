// What the assignment's scripts draw from: the scene's fields, and data.film and data.reference, a list for each frame.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const scene = data.scene;
