// Shows, filters and sorts what the templates made. The user's text goes in as text, never as markup.
"use strict";
const FIRST_ROWS = 25;
const FURTHER_ROWS = 200;

const byId = (id) => document.getElementById(id);
const copyOf = (template) => byId(template).content.firstElementChild.cloneNode(true);

function fillBlanks(element, texts) {
  element.querySelectorAll("bdi:empty").forEach((blank, index) => (blank.textContent = texts[index]));
  return element;
}

// A search ignores case, stress, diacritics, the two shapes of g, and the slashes and brackets around a form.
function fold(text) {
  return text.normalize("NFD").toLowerCase().replace(/[\p{M}ˈˌ]|^[/[]|[/\]]$/gu, "").replaceAll("ɡ", "g");
}

function startLexicon() {
  const [table, search, filter, count, more] = ["entries", "search", "filter", "count", "more"].map(byId);
  const body = table.tBodies[0];
  const lines = byId("lines").content.children;
  const data = JSON.parse(byId("data").textContent);
  const rows = data.rows.map(([word, marks, cell, form, layout, blanks], number) => ({
    number,
    word,
    columns: [word, blanks[0], marks, cell, form],
    layout: data.layouts[layout],
    blanks,
  }));
  let ruleLine = null; // only the rows whose derivation has this line pass the filter
  let undrawn = []; // rows that pass the search and the filter

  function toggle(entry) {
    const opening = entry.ariaExpanded !== "true";
    entry.ariaExpanded = String(opening);
    if (opening) {
      const { layout, blanks } = rows[entry.dataset.number];
      const opened = copyOf("opened");
      opened.querySelector("tbody").append(...layout.map((line) => lines[line].cloneNode(true)));
      entry.after(fillBlanks(opened, blanks));
    } else {
      entry.nextElementSibling.remove();
    }
  }

  function draw(size) {
    for (const row of undrawn.splice(0, size)) {
      const entry = fillBlanks(copyOf("entry"), row.columns);
      entry.dataset.number = row.number;
      body.append(entry);
    }
    more.hidden = undrawn.length === 0;
  }

  // The rows that have the query in some column, those that have it as a whole column first.
  function matching(candidates, query) {
    const whole = [];
    const partial = [];
    for (const row of candidates) {
      row.folded ??= row.columns.flatMap((text) => [text, text.replaceAll(" ", "")]).map(fold);
      if (row.folded.includes(query)) whole.push(row);
      else if (row.folded.some((text) => text.includes(query))) partial.push(row);
    }
    return [...whole, ...partial];
  }

  function update(firstRow) {
    undrawn = rows.filter((row) => ruleLine === null || row.layout.includes(ruleLine));
    const query = fold(search.value.trim());
    if (query) undrawn = matching(undrawn, query);
    if (firstRow) undrawn = [firstRow, ...undrawn.filter((row) => row !== firstRow)];
    filter.hidden = ruleLine === null;
    if (ruleLine !== null) filter.querySelector("bdi").textContent = lines[ruleLine].cells[0].textContent;
    count.textContent = `${undrawn.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    body.replaceChildren();
    draw(FIRST_ROWS);
  }

  function showWord(row) {
    ruleLine = null;
    search.value = row.word;
    update(row);
    toggle(body.rows[0]);
  }

  function showRule(line) {
    ruleLine = line;
    search.value = "";
    update();
  }

  search.oninput = () => update();
  more.onclick = () => draw(FURTHER_ROWS);
  filter.onclick = () => {
    ruleLine = null;
    update();
  };
  table.onclick = table.onkeydown = (event) => {
    const entry = event.target.closest(".entry");
    if (entry && (event.type === "click" || event.key === "Enter")) toggle(entry);
  };
  document.addEventListener("click", ({ target }) => {
    const { row, rule } = target.closest("a")?.dataset ?? {};
    if (row) showWord(rows[row]);
    if (rule) showRule(Number(rule));
  });
  update();
}

// Pointing at a rule in the graph dims the arrows of the others.
function startGraph() {
  for (const node of document.querySelectorAll(".node")) {
    node.onpointerenter = node.onpointerleave = ({ type }) => {
      for (const arc of document.querySelectorAll(".arc")) {
        const touches = arc.dataset.ends.split(" ").includes(node.dataset.at);
        arc.classList.toggle("dim", type === "pointerenter" && !touches);
      }
    };
  }
}

if (byId("lexicon")) startLexicon();
startGraph();
