// Makes elements and spells numbers. Data only ever becomes a text node or an attribute's value.

function filled(element, classes, parts) {
  element.classList.add(...classes);
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false) continue;
    if (part.constructor !== Object) element.append(part);
    else
      for (const [name, value] of Object.entries(part)) {
        if (name === "style") Object.assign(element.style, value);
        else if (typeof value === "function") element.addEventListener(name, value);
        else element.setAttribute(name, value);
      }
  }
  return element;
}

function makerIn(namespace) {
  return (selector, ...parts) => {
    const [name, ...classes] = selector.split(".");
    return filled(document.createElementNS(namespace, name), classes, parts);
  };
}

// h("p.note", {title: "...", click: () => ...}, "text", child). Only the code's own objects may be passed.
const h = makerIn("http://www.w3.org/1999/xhtml");
const svg = makerIn("http://www.w3.org/2000/svg");

function table(headings, rows) {
  const line = (name, cells) => h("tr", ...cells.map((cell) => h(name, cell)));
  const body = rows.map((cells) => line("td", cells));
  return h("div.scrolls", h("table", h("thead", line("th", headings)), h("tbody", body)));
}

// The local web's pages are nowhere that a browser could go.
function link(address) {
  const opens = /^https?:\/\//i.test(address) && !address.startsWith("https://local.test/");
  return opens ? h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, address) : h("span", address);
}

const inFolder = (path) => "./" + path.split("/").map(encodeURIComponent).join("/");
const picture = (path, alt) => h("img", { src: inFolder(path), alt, loading: "lazy" });
const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);
const spaced = (name) => name.replaceAll("_", " ");

const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en-GB", options);
  return (value) => (value === null || value === undefined ? "–" : format(value));
};
const number = formatter({ maximumFractionDigits: 1 });
const fraction = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const percent = formatter({ style: "percent", maximumFractionDigits: 1 });
const rounded = formatter({ maximumSignificantDigits: 3 });
const money = (cost) => (cost > 0 && cost < 0.1 ? rounded(cost) : fraction(cost));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds) {
  if (seconds === undefined) return "–";
  if (seconds < 120) return `${number(seconds)} s`;
  return seconds < 7200 ? `${number(seconds / 60)} min` : `${number(seconds / 3600)} h`;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const largest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);
