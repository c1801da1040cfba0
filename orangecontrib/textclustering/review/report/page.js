// Searches and lists the documents of the full page. Text is only ever set as text, never as markup.
// What is shown is in the address, after #, so that Back and reloading work.
"use strict";
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const stems = new Map(data.stems);
const known = new Set(stems.values());
const clustersOf = data.texts.map(() => []);
data.members.forEach((rows, cluster) => rows.forEach((row) => clustersOf[row].push(cluster)));
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]";
const RUN = `(?:(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}])+`;
const ELIDED = data.elisions.length ? `(?:${data.elisions.join("|")})['’](?=\\p{L})|` : "";
const WORD = new RegExp(`${ELIDED}${UNSPACED}|${RUN}(?:['’&-]${RUN})*(?:\\+\\+|#)?`, "giu");
const stemOfSpelling = new Map();
let stemmedTexts = null;
let rows = [];
let wanted = [];

function stemOf(spelling) {
  if (!stemOfSpelling.has(spelling)) {
    const word = spelling.normalize("NFKD").replace(/[\u0300-\u036f-]/g, "").normalize("NFC")
      .toLowerCase().replaceAll("’", "'").replaceAll("ß", "ss");
    // An inflection that no text has is taken for the word without its ending.
    const shorter = ["s", "x", "es", "en", "ed", "ing"].filter((ending) => word.endsWith(ending))
      .map((ending) => word.slice(0, -ending.length)).filter((start) => start.length > 2);
    const near = shorter.find((start) => known.has(start) || stems.has(start));
    stemOfSpelling.set(spelling, stems.get(word) ?? stems.get(near) ?? near ?? word);
  }
  return stemOfSpelling.get(spelling);
}

const stemmed = (text) => ` ${(text.match(WORD) ?? []).map(stemOf).join(" ")} `;

// A list of conditions that must all hold, each a list of which one must.
function parse(query) {
  const conditions = [];
  let isOr = false;
  let isNot = false;
  for (const [, minus, quoted, word] of query.matchAll(/(-?)(?:["“”]([^"“”]*)["“”]?|(\S+))/g)) {
    if (["OR", "NOT", "AND"].includes(word)) {
      [isOr, isNot] = [isOr || word === "OR", word === "NOT"];
    } else if (stemmed(quoted ?? word).trim()) {
      if (!isOr || !conditions.length) conditions.push([]);
      conditions.at(-1).push({ phrase: stemmed(quoted ?? word), isNot: isNot || Boolean(minus) });
      isOr = isNot = false;
    }
  }
  return conditions;
}

function add(parent, tag, text, href) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (href) child.href = href;
  return child;
}

function addHighlighted(parent, text) {
  const words = wanted.length ? [...text.matchAll(WORD)] : [];
  let done = 0;
  words.forEach((word, place) => {
    const own = wanted.find((each) => each.every((stem, i) => words[place + i] && stemOf(words[place + i][0]) === stem));
    if (own && word.index >= done) {
      const last = words[place + own.length - 1];
      parent.append(text.slice(done, word.index));
      done = last.index + last[0].length;
      add(parent, "mark", text.slice(word.index, done));
    }
  });
  parent.append(text.slice(done));
}

function showMore() {
  const shown = byId("list").childElementCount;
  for (const row of rows.slice(shown, shown + PAGE)) {
    const article = add(byId("list"), "article", "");
    const names = clustersOf[row].map((cluster) => data.names[cluster]).join(" | ");
    add(article, "small", `${row + 1}. ${names || "In no cluster"}`);
    const text = add(article, "p", "");
    text.dir = "auto";
    addHighlighted(text, data.texts[row]);
  }
  byId("more").hidden = shown + PAGE >= rows.length;
}

const state = () => new URLSearchParams(location.hash.slice(1));
const address = (c, q) => `#${new URLSearchParams(Object.entries({ c, q }).filter(([, v]) => v))}`;

function show() {
  const [choice, query] = [state().get("c") ?? "", state().get("q") ?? ""];
  const chosen = choice.split(",").filter((each) => each && data.names[each] !== undefined).map(Number);
  const conditions = parse(query);
  if (byId("search").value !== query) byId("search").value = query;
  if (conditions.length) stemmedTexts ??= data.texts.map(stemmed);
  wanted = conditions.flat().filter((c) => !c.isNot).map((c) => c.phrase.trim().split(" "));
  const isHit = data.texts.map((_, row) =>
    conditions.every((any) => any.some((c) => stemmedTexts[row].includes(c.phrase) !== c.isNot)));
  const nowhere = [...data.texts.keys()].filter((row) => !clustersOf[row].length);
  const inside = choice === "none" ? nowhere : (chosen.length ? data.members[chosen[0]] : [...data.texts.keys()])
    .filter((row) => chosen.every((cluster) => clustersOf[row].includes(cluster)));
  rows = inside.filter((row) => isHit[row]);

  const place = choice === "none" ? "no cluster" : chosen.map((c) => data.names[c]).join(" and ");
  byId("count").textContent = `${rows.length}${query ? ` of ${inside.length}` : ""} documents`;
  byId("filters").replaceChildren();
  if (place) add(byId("filters"), "a", `in ${place} ×`, address("", query)).title = "Clear this filter";
  if (query) add(byId("filters"), "a", `with ${query} ×`, address(choice, "")).title = "Clear the search";
  if (choice === "all" && !query) add(byId("filters"), "a", "close ×", "#");
  const counts = [];
  for (const label of document.querySelectorAll("[data-hits]")) {
    const key = label.dataset.hits;
    const hits = query ? (data.members[key] ?? nowhere).filter((row) => isHit[row]).length : 0;
    label.textContent = query ? `${hits} found` : "";
    if (hits) counts.push([hits, key]);
  }
  byId("by-cluster").replaceChildren();
  for (const [hits, key] of counts.sort((a, b) => b[0] - a[0])) {
    if (byId("by-cluster").firstChild) byId("by-cluster").append(" · ");
    add(byId("by-cluster"), "a", `${data.names[key] ?? "In no cluster"}: ${hits}`, address(key, query));
  }
  byId("documents").hidden = !choice && !query;
  byId("list").replaceChildren();
  showMore();
}

byId("search").addEventListener("input", () => {
  const step = state().has("q") ? "replaceState" : "pushState"; // a whole search is one step back
  history[step](null, "", address(state().get("c"), byId("search").value));
  show();
});
window.addEventListener("hashchange", () => {
  show();
  if (!byId("documents").hidden) {
    byId("reader").scrollIntoView();
    byId("documents").focus({ preventScroll: true });
  }
});
window.addEventListener("popstate", show);
byId("more").addEventListener("click", showMore);
byId("reader").hidden = false;
show();
