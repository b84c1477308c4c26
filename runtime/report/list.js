// The searchable list. Only the rows in view exist, so its length does not matter.

const ROW_HEIGHT = 84;
const FILTERS = {
  mode: (entry) => entry.mode,
  depth: (entry) => entry.depth,
  domain: (entry) => entry.domain,
  split: (entry) => entry.split,
  outcome: (entry) => FATES[entry.fate][0],
  proof: (entry) => (entry.proven === undefined ? undefined : entry.proven ? "proven" : "no proof"),
  reason: (entry) => entry.reason && `${entry.step}: ${entry.reason.split(": ")[0]}`,
};

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

function questionList(entries) {
  let [matching, chosen, only] = [entries, null, null];
  const rows = h("div.rows");
  const scroller = h(
    "div.list",
    { role: "listbox", "aria-label": "Questions", tabindex: 0, scroll: draw, keydown: step },
    rows,
  );
  const pane = h("div.detail");
  const count = h("span.faint", { id: "count", "aria-live": "polite" });
  const narrowed = h("button.tag.accent", { hidden: "", title: "Show all", click: () => narrow(null) });
  const search = h("input", {
    type: "search",
    placeholder: "Search questions, answers, hidden names and ids",
    "aria-label": "Search",
    input: filter,
  });
  const menus = Object.entries(FILTERS).flatMap(([name, valueOf]) => {
    const groups = grouped(entries, (entry) => String(valueOf(entry) ?? ""));
    const values = [...groups.keys()].filter(Boolean).sort(new Intl.Collator("en", { numeric: true }).compare);
    const menu = h(
      "select",
      { "aria-label": name, change: filter },
      h("option", { value: "" }, `any ${name}`),
      values.map((value) => h("option", { value }, value)),
    );
    return values.length > (name === "reason" ? 0 : 1) ? [{ menu, valueOf }] : [];
  });
  const element = card(
    "questions",
    "Questions",
    entries.length
      ? [
          h(
            "div.controls",
            search,
            menus.map(({ menu }) => menu),
            narrowed,
            count,
          ),
          h("div.browser", scroller, pane),
        ]
      : h("p.faint", "This run made no questions."),
  );

  function filter() {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    const set = menus.filter(({ menu }) => menu.value);
    const text = (entry) =>
      (entry.text ??= folded([entry.id, entry.question, entry.answer, entry.hidden, entry.reason].join(" ")));
    matching = (only ?? entries).filter(
      (entry) =>
        set.every(({ menu, valueOf }) => String(valueOf(entry)) === menu.value) &&
        words.every((word) => text(entry).includes(word)),
    );
    count.textContent =
      matching.length === entries.length
        ? number(entries.length)
        : `${number(matching.length)} of ${number(entries.length)}`;
    rows.style.height = `${matching.length * ROW_HEIGHT}px`;
    scroller.scrollTop = 0;
    choose(matching.includes(chosen) ? chosen : matching[0]);
  }

  function draw() {
    const first = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - 4);
    const inView = matching.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 8);
    rows.replaceChildren(
      ...inView.map((entry, place) =>
        h(
          "div.row",
          {
            role: "option",
            "aria-selected": entry === chosen,
            style: { top: `${(first + place) * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` },
            click: () => pick(entry),
          },
          h("p", entry.question ?? WITHHELD),
          h(
            "div",
            h("b.label", entry.reason && entry.fate === "rejected" ? entry.reason : entry.answer),
            h("span.faint", entry.mode),
            entry.fate !== "unused" && tag(...FATES[entry.fate]),
          ),
        ),
      ),
    );
  }

  function choose(entry) {
    if (!entry) pane.replaceChildren(h("p.faint", "No question matches."));
    else if (entry !== chosen) showDetail(pane, entry);
    chosen = entry;
    const top = matching.indexOf(entry) * ROW_HEIGHT;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
    draw();
  }

  function pick(entry) {
    choose(entry);
    history.replaceState(null, "", `#q=${encodeURIComponent(entry.id)}`);
  }

  function step(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = move && matching[matching.indexOf(chosen) + move];
    if (!next) return;
    event.preventDefault();
    pick(next);
  }

  function narrow(group, label) {
    only = group;
    Object.assign(narrowed, { hidden: !group, textContent: `${label} ✕` });
    for (const control of [search, ...menus.map(({ menu }) => menu)]) control.value = "";
    filter();
  }

  function showOnly(label, group) {
    narrow(group, label);
    element.scrollIntoView();
  }

  // The address may name a question, by the start of its id.
  function follow() {
    const wanted = new URLSearchParams(location.hash.slice(1)).get("q");
    const entry = wanted && entries.find(({ id }) => id.startsWith(wanted));
    if (!entry) return;
    narrow(null);
    scroller.scrollTop = entries.indexOf(entry) * ROW_HEIGHT;
    choose(entry);
    element.scrollIntoView();
  }

  function start() {
    filter();
    follow();
    addEventListener("hashchange", follow);
    addEventListener("resize", draw);
  }

  return { element, showOnly, start };
}
