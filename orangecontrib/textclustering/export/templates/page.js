
// Lists the documents of the full page. Text is only ever set as text, never as markup.
// What is listed is in the address, after #: c are ids of clusters, f is a finding and q is a search.
// How far the reader has come is in the history's state. So Back and reloading work.
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const search = makeSearch(data);
const allRows = [...data.texts.keys()];
const outside = new Set(data.outside);
const clustersOf = data.texts.map(() => []);
Object.entries(data.members).forEach(([cluster, rows]) => rows.forEach((row) => clustersOf[row].push(cluster)));
allRows.filter((row) => !clustersOf[row].length && !outside.has(row)).forEach((row) => clustersOf[row].push("none"));
const nameOf = (cluster) => data.names[cluster] ?? `In no ${data.nouns.cluster}`;
const numeral = (count) => count.toLocaleString("en");
let rows = [];
let found = null;
let shownHash = null;

function add(parent, tag, text, href) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (href) child.href = href;
  return child;
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const isCluster = (each) => each === "none" || Object.hasOwn(data.names, each);
  return {
    c: (given.get("c") ?? "").split(",").filter(isCluster),
    f: /^\d+$/.test(given.get("f")) && given.get("f") < data.findings.length ? given.get("f") : "",
    q: given.get("q") ?? "",
    isAll: given.get("c") === "all",
  };
}

function address({ c, f, q }) {
  const parts = Object.entries({ c: [...new Set(c)].join(","), f, q });
  return `#${new URLSearchParams(parts.filter(([, value]) => value))}`;
}

function addDocument(row) {
  const article = add(byId("list"), "article", "");
  article.tabIndex = -1;
  const names = outside.has(row) ? "Outside the base" : clustersOf[row].map(nameOf).join(" | ");
  add(article, "small", `${row + 1}. ${names}`);
  const [text, paragraph] = [data.texts[row], add(article, "p", "")];
  paragraph.dir = "auto";
  let done = 0;
  for (const [start, end] of found.spans(text)) {
    if (start < done) continue;
    paragraph.append(text.slice(done, start));
    add(paragraph, "mark", text.slice(start, end));
    done = end;
  }
  paragraph.append(text.slice(done));
}

function listUpTo(count) {
  rows.slice(byId("list").childElementCount, count).forEach(addDocument);
  byId("more").hidden = count >= rows.length;
  byId("listed").textContent = count < rows.length ? `The first ${numeral(count)} of ${numeral(rows.length)} are listed.` : "";
}

function showFilters(state) {
  const filters = byId("filters");
  const addFilter = (text, without) => {
    add(filters, "a", text, address({ ...state, ...without })).title = "Clear this filter";
    filters.append(" ");
  };
  filters.replaceChildren();
  if (state.f) addFilter(`in ${data.findings[state.f].label}`, { f: "" });
  for (const cluster of state.c) {
    addFilter(`in ${data.names[cluster] ?? `no ${data.nouns.cluster}`}`, { c: state.c.filter((each) => each !== cluster) });
  }
  if (state.q) addFilter(`with ${state.q}`, { q: "" });
  if (!filters.firstChild) add(filters, "a", "close", "#").className = "screen";
}

// During a search, a bar counts the listed documents of its cluster, and its link lists just those.
function showHits(state) {
  const hits = new Map();
  for (const cluster of state.q ? rows.flatMap((row) => clustersOf[row]) : []) {
    hits.set(cluster, (hits.get(cluster) ?? 0) + 1);
  }
  const narrowed = (cluster) => address({ ...state, c: [...state.c, cluster] });
  const others = [];
  for (const bar of document.querySelectorAll("[data-cluster]")) {
    const { cluster } = bar.dataset;
    bar.querySelector(".hits").textContent = state.q ? `${numeral(hits.get(cluster) ?? 0)} found` : "";
    bar.querySelector("a").href = state.q ? narrowed(cluster) : `#c=${cluster}`;
    if (hits.has(cluster) && !state.c.includes(cluster)) others.push(cluster);
  }
  byId("by-cluster").replaceChildren();
  for (const cluster of others.sort((a, b) => hits.get(b) - hits.get(a))) {
    byId("by-cluster").append(byId("by-cluster").firstChild ? " · " : "Of these: ");
    add(byId("by-cluster"), "a", `${nameOf(cluster)}: ${numeral(hits.get(cluster))}`, narrowed(cluster));
  }
}

function show() {
  const state = readAddress();
  shownHash = location.hash;
  if (byId("search").value !== state.q) byId("search").value = state.q;
  found = search(state.q);
  const inside = (data.findings[state.f]?.rows ?? data.members[state.c[0]] ?? allRows)
    .filter((row) => state.c.every((cluster) => clustersOf[row].includes(cluster)));
  rows = inside.filter((row) => found.isHit[row]);
  const among = state.q ? ` of ${numeral(inside.length)}` : "";
  byId("count").textContent = `${numeral(rows.length)}${among} ${inside.length === 1 ? data.nouns.document : data.nouns.documents}`;
  showFilters(state);
  showHits(state);
  byId("documents").hidden = !(state.c.length || state.f || state.q || state.isAll);
  byId("list").replaceChildren();
  listUpTo(history.state?.listed ?? PAGE);
}

const focusable = () => [...document.querySelectorAll("a, button, input, select, summary, [tabindex]")];

function rememberPlace(focused = document.activeElement) {
  if (shownHash !== location.hash) return;
  history.replaceState({
    listed: Math.max(byId("list").childElementCount, PAGE),
    scrolled: scrollY,
    focused: focusable().indexOf(focused),
    opened: Array.from(document.querySelectorAll("details"), (each) => each.open),
  }, "");
}

function arrive() {
  const place = history.state;
  show();
  if (place) {
    document.querySelectorAll("details").forEach((each, index) => { each.open = place.opened[index]; });
    focusable()[place.focused]?.focus({ preventScroll: true });
    scrollTo(0, place.scrolled);
  } else if (!byId("documents").hidden) {
    document.querySelector("nav").scrollIntoView();
    byId("documents").focus({ preventScroll: true });
  } else if (document.activeElement === document.body && location.href.endsWith("#")) {
    byId("search").focus(); // the link that closed the list is gone
  }
}

// The browser would also scroll, and move the focus, if it followed a link itself.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || link.hash.startsWith("#question") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  rememberPlace(link);
  event.preventDefault();
  history.pushState(null, "", link.getAttribute("href"));
  arrive();
});
byId("search").addEventListener("input", () => {
  const state = readAddress();
  if (!state.q) rememberPlace();
  const step = state.q ? "replaceState" : "pushState"; // a whole search is one step back
  history[step](null, "", address({ ...state, q: byId("search").value }));
  show();
});
byId("more").addEventListener("click", () => {
  const first = byId("list").childElementCount;
  listUpTo(first + PAGE);
  byId("list").children[first]?.focus();
  rememberPlace();
});
let timer = 0;
addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(rememberPlace, 300); // browsers limit how often the history may change
});
addEventListener("beforeunload", () => rememberPlace());
addEventListener("popstate", arrive);
history.scrollRestoration = "manual";
byId("no-script").remove();
document.querySelectorAll("[data-scripted]").forEach((each) => { each.hidden = false; });
document.querySelectorAll("[data-list]").forEach((link) => { link.href = `#${link.dataset.list}`; });
arrive();
