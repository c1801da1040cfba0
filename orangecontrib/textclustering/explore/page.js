// Lists the documents of the exported page. Text is only ever set as text, never as markup.
"use strict";
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const { texts, names, colors, members } = JSON.parse(byId("data").textContent);
const clustersOf = texts.map(() => []);
members.forEach((rows, cluster) => rows.forEach((row) => clustersOf[row].push(cluster)));
let chosen = [];
let rows = [];

function add(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function showMore() {
  const shown = byId("list").childElementCount;
  for (const row of rows.slice(shown, shown + PAGE)) {
    const article = add(byId("list"), "article", "");
    add(article, "small", `[${row + 1}]`);
    for (const cluster of clustersOf[row]) {
      const tag = add(article, "span", names[cluster]);
      tag.className = "tag";
      tag.style.borderColor = colors[cluster];
    }
    add(article, "p", texts[row]).dir = "auto";
  }
  byId("more").hidden = shown + PAGE >= rows.length;
}

function showDocuments() {
  const query = plain(byId("search").value.trim());
  rows = (chosen.length ? members[chosen[0]] : [...texts.keys()]).filter(
    (row) =>
      chosen.every((cluster) => clustersOf[row].includes(cluster)) &&
      (!query || plain(texts[row]).includes(query)),
  );
  const title = chosen.map((cluster) => names[cluster]).join(" and ") || "All";
  byId("chosen").textContent = `${title}: ${rows.length}`;
  byId("list").replaceChildren();
  showMore();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-clusters]");
  if (target) {
    chosen = target.dataset.clusters.split(" ").filter(Boolean).map(Number);
    showDocuments();
    byId("documents").scrollIntoView();
  }
});
byId("search").addEventListener("input", showDocuments);
byId("more").addEventListener("click", showMore);
showDocuments();
