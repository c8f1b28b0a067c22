// The lexicon is drawn from data, a page of rows at a time. The user's text goes in as text, never as markup.
"use strict";
const PAGE = 25;
const { rules, everyRule, rows } = JSON.parse(document.getElementById("data").textContent);
const [table, search, filter, count, more] = ["entries", "search", "filter", "count", "more"].map((id) =>
  document.getElementById(id),
);
let found = []; // the numbers of the rows that pass the search and the filter
let drawn = 0;
let rule = null;
let haystacks;

// A search ignores case, stress, diacritics and the two shapes of g.
const fold = (text) => text.normalize("NFD").toLowerCase().replace(/[\p{M}ˈˌ]/gu, "").replaceAll("ɡ", "g");

function addRow(body, texts) {
  const row = body.insertRow();
  for (const text of texts) row.insertCell().appendChild(document.createElement("bdi")).textContent = text;
  return row;
}

function derivation([, stem, , , form, listed, steps]) {
  const element = Object.assign(document.createElement("table"), { className: "derivation" });
  const body = element.createTBody();
  const results = new Map(steps);
  addRow(body, ["underlying", `/${stem}/`]);
  if (listed) addRow(body, ["listed form", form]);
  for (const number of everyRule && !listed ? rules.keys() : [...results.keys()].sort((a, b) => a - b)) {
    const result = results.get(number) ?? "—";
    const row = addRow(body, [rules[number], result]);
    if (result.startsWith("—")) row.className = "idle";
  }
  addRow(body, ["surface", form.split(" ~ ").map((one) => `[${one}]`).join(" ~ ")]);
  return element;
}

function toggle(row) {
  const opening = row.ariaExpanded !== "true";
  row.ariaExpanded = String(opening);
  if (!opening) return row.nextElementSibling.remove();
  const below = document.createElement("tr");
  Object.assign(below.insertCell(), { colSpan: 5 }).append(derivation(rows[row.dataset.number]));
  row.after(below);
}

function drawMore(size) {
  for (const number of found.slice(drawn, (drawn += size))) {
    const [word, stem, marks, cell, form] = rows[number];
    const row = addRow(table.tBodies[0], [word, `/${stem}/`, marks && `[${marks}]`, cell, form]);
    Object.assign(row, { className: "entry", tabIndex: 0, ariaExpanded: "false" }).dataset.number = number;
    row.cells[3].className = "cell";
  }
  more.hidden = drawn >= found.length;
}

const undergoes = ([number, result]) => number === rule && (!result.startsWith("—") || result.includes("vacuous"));

function update(first) {
  const query = fold(search.value).trim();
  found = [...rows.keys()].filter((number) => rule === null || rows[number][6].some(undergoes));
  if (query) {
    haystacks ??= rows.map((row) => row.slice(0, 5).flatMap((text) => [text, text.replaceAll(" ", "")]).map(fold));
    const rank = (number) => (number === first ? 0 : haystacks[number].includes(query) ? 1 : 2);
    found = found.filter((number) => haystacks[number].some((text) => text.includes(query)));
    found = found.map((number) => [rank(number), number]).sort((a, b) => a[0] - b[0]).map((pair) => pair[1]);
  }
  filter.hidden = rule === null;
  filter.textContent = `undergoing ${rules[rule]} ✕`;
  count.textContent = `${found.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  table.tBodies[0].replaceChildren();
  drawn = 0;
  drawMore(PAGE);
}

if (table) {
  table.classList.toggle("no-cells", !rows.some((row) => row[3]));
  search.oninput = () => update();
  more.onclick = () => drawMore(8 * PAGE);
  filter.onclick = () => ((rule = null), update());
  table.onclick = table.onkeydown = (event) => {
    const row = event.target.closest(".entry");
    if (row && (event.type === "click" || event.key === "Enter")) toggle(row);
  };
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-row], [data-rule]")?.dataset;
    if (!link) return;
    rule = link.rule ? Number(link.rule) : null;
    search.value = link.row ? rows[link.row][0] : "";
    update(Number(link.row));
    if (link.row) toggle(table.tBodies[0].rows[0]);
  });
  update();
}

// Pointing at a rule in the graph dims the arrows of the others.
for (const node of document.querySelectorAll(".node")) {
  node.onpointerenter = node.onpointerleave = ({ type }) => {
    for (const arc of document.querySelectorAll(".arc")) {
      arc.classList.toggle("dim", type === "pointerenter" && !arc.dataset.ends.split(" ").includes(node.dataset.at));
    }
  };
}
