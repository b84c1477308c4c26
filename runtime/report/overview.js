// The run as a whole. `list` is the list of questions, which a click on a bar or a circle narrows.

const MOST_BARS = 8;
const MOST_REASONS = 6;

const card = (id, title, ...parts) => h("section.card", { id }, h("h2", title), parts);

function more(label, items) {
  return items.length > 0 && h("details.more", h("summary", `${number(items.length)} more ${label}`), items);
}

function headline({ questions, trajectories, sft, rl, calls, cost, seconds, shortfalls, notes }) {
  const figure = (value, label) => h("div", h("b", value), h("span", label));
  const both = (how) => calls.model[how] + calls.web[how];
  const noted = notes.map((note) => h("p", note));
  return [
    h(
      "div.figures",
      { id: "figures" },
      figure(
        number(questions.made),
        questions.made < questions.asked ? `of ${number(questions.asked)} questions` : "questions",
      ),
      Object.entries({ trajectories, "kept for SFT": sft, "kept for RL": rl })
        .filter(([, count]) => count !== undefined)
        .map(([label, count]) => figure(number(count), label)),
      figure(number(both("paid")), both("cached") ? `calls paid, ${number(both("cached"))} reused` : "calls paid"),
      cost > 0 && figure(money(cost), "cost"),
      figure(duration(seconds.total), "to run"),
    ),
    shortfalls.length > 0 &&
      h(
        "div.notice.short",
        h("b", "This run fell short"),
        shortfalls.map((line) => h("p", line)),
      ),
    noted.length > 0 && h("div.notice.notes", noted.slice(0, 4), more("notes", noted.slice(4))),
  ];
}

function funnelCard({ funnel }) {
  const steps = Object.entries(funnel);
  // The walks and the attributes are not questions, and may be far more, so the candidates set the scale.
  const most = Math.max(1, steps[0][1].out);
  const row = ([name, { in: entered, out, rejected }]) => {
    const lost = Math.max(0, (entered ?? out) - out);
    const why =
      rejected ?? (lost && name === "walk" ? { "no question within the rules, preferences and mix": lost } : {});
    const reasons = Object.entries(why).map(([reason, count]) => h("p.reason", h("b", number(count)), " · ", reason));
    return h(
      "div.step",
      h(
        "div.bar",
        h("span.label", { title: name }, name),
        meter(["accent", Math.min(1, out / most)], ["lost", out + lost > most ? 0 : lost / most]),
        h("span.figure", lost > 0 && h("span.faint", `${number(entered)} → `), number(out)),
      ),
      reasons.slice(0, MOST_REASONS),
      more("reasons", reasons.slice(MOST_REASONS)),
    );
  };
  return card("funnel", "Funnel", steps.map(row));
}

function selectionCard({ entries, keep, thresholds }, list) {
  const tried = entries.filter((entry) => entry.pass_rate !== undefined);
  if (!tried.length) return null;
  const kept = tried.filter((entry) => entry.fate === "rl").length;
  return card(
    "selection",
    "Exploration against pass rate",
    h(
      "p.legend",
      h("i.kept"),
      `${number(kept)} kept`,
      h("i.left"),
      `${number(tried.length - kept)} not kept`,
      keep && h("code", `keep: ${keep}`),
    ),
    selectionPlot(tried, thresholds, list.showOnly),
  );
}

function spreadCard({ entries, summary }, list) {
  const made = entries.filter((entry) => entry.fate !== "rejected");
  if (!made.length) return null;
  const part = (field) => {
    const groups = grouped(made, (entry) => String(entry[field]));
    const counts = [...groups].map(([value, group]) => [value, group.length]);
    counts.sort(field === "depth" ? (one, other) => one[0] - other[0] : (one, other) => other[1] - one[1]);
    const isCut = counts.length > MOST_BARS;
    return h(
      "div",
      { id: `by-${field}` },
      h("h3", field, isCut && h("span.faint", ` · top ${MOST_BARS} of ${number(counts.length)}`)),
      bars(counts.slice(0, MOST_BARS), (value) => list.showOnly(`${field}: ${value}`, groups.get(value))),
    );
  };
  const gaveWay = Object.entries(summary.questions.gave_way).map(([name, count]) => `${name} (${number(count)})`);
  return card(
    "spread",
    "Spread",
    h(
      "div.columns",
      [["mode", "depth"], ["domain", "split"], ["answer"]].map((fields) =>
        h("div", fields.filter((field) => field !== "depth" || made.some((entry) => entry.depth)).map(part)),
      ),
    ),
    gaveWay.length > 0 && h("p.faint", `Preferences that gave way: ${gaveWay.join(", ")}`),
  );
}

function costCard({ by_step: byStep, by_model: byModel, funnel, seconds, calls, tokens, cost }) {
  const untimed = Object.keys(funnel).filter((step) => step in byStep && !(step in seconds));
  const steps = [...new Set(["world", ...untimed, ...Object.keys(seconds), ...Object.keys(byStep)])].filter(
    (step) => step !== "total",
  );
  if (!Object.keys(byStep).length) {
    const times = steps.map((step) => `${step} ${duration(seconds[step])}`).join(" · ");
    return card("cost", "Cost and time", h("p", "This run called no model and no outside web."), h("p.faint", times));
  }
  const both = ({ paid, cached }) => [number(paid), h("span.faint", ` + ${number(cached)}`)];
  const billed = (bill) => [
    both(bill.calls.model),
    both(bill.calls.web),
    number(bill.tokens.prompt),
    number(bill.tokens.completion),
    h("span.score", meter(["accent", cost && bill.cost / cost]), money(bill.cost)),
  ];
  const row = (step, bill, time) => [step, ...(bill ? billed(bill) : Array(5).fill("–")), duration(time)];
  const models = Object.entries(byModel).map(
    ([name, bill]) => ` ${name}: ${counted(bill.calls, "call")}, costing ${money(bill.cost)}.`,
  );
  return card(
    "cost",
    "Cost and time",
    table(
      ["Step", "Model calls", "Web calls", "Tokens in", "Tokens out", "Cost", "Time"],
      [
        ...steps.map((step) => row(step, byStep[step], seconds[step])),
        row(h("b", "total"), { calls, tokens, cost }, seconds.total),
      ],
    ),
    h(
      "p.faint",
      "Calls are paid + reused, and tokens and cost are of the paid ones. The time of “questions” covers the steps above it.",
      models,
    ),
  );
}

function trainingCard({ curves }) {
  const trainers = [...grouped(curves, (point) => point.trainer)].map(([trainer, points]) => {
    const names = [...new Set(points.flatMap(Object.keys))].filter((name) => !["trainer", "step"].includes(name));
    const figures = names
      .map((name) => {
        const known = points.filter((point) => Number.isFinite(point[name])).map((point) => [point.step, point[name]]);
        const caption = () =>
          h("figcaption", spaced(name), h("span.faint", ` ${rounded(known[0][1])} → ${rounded(known.at(-1)[1])}`));
        return (
          known.length > 0 && {
            isMinor: /stage|learning_rate|grad_norm|unscored|tokens/.test(name),
            figure: h("figure", caption(), curve(known)),
          }
        );
      })
      .filter(Boolean);
    const those = (isMinor) => figures.filter((each) => each.isMinor === isMinor).map((each) => each.figure);
    return [
      h("h3", trainer),
      h("div.curves", those(false)),
      h("details.more", h("summary", "More measures"), h("div.curves", those(true))),
    ];
  });
  return trainers.length > 0 && card("training", "Training", trainers);
}

function evaluationCard({ scores }) {
  const agents = Object.entries(scores);
  if (!agents.length) return null;
  const exam = (title, results) => {
    const keysOf = (facet) => [...new Set(results.flatMap(([, score]) => Object.keys(score[facet] ?? {})))];
    const facets = Object.entries({ by_mode: "", by_depth: "depth " }).flatMap(([facet, prefix]) =>
      keysOf(facet).map((key) => ({ facet, key, label: prefix + key })),
    );
    const row = ([agent, score]) => [
      agent,
      h("span.score", meter(["accent", score.accuracy ?? 0]), h("b", percent(score.accuracy))),
      score.interval?.map(percent).join(" to ") ?? "–",
      number(score.n),
      number(score.tool_calls),
      ...facets.map(({ facet, key }) => percent(score[facet]?.[key]?.accuracy)),
    ];
    const headings = [
      "Agent",
      "Accuracy",
      "95% interval",
      "Questions",
      "Tool calls",
      ...facets.map(({ label }) => label),
    ];
    return [h("h3", title), table(headings, results.map(row))];
  };
  const sat = agents.flatMap(([agent, score]) =>
    Object.entries(score.benchmarks).map(([name, part]) => [agent, part, name]),
  );
  return card(
    "evaluation",
    "Evaluation",
    exam(`${agents[0][1].split} split`, agents),
    [...grouped(sat, ([, , name]) => name)].map(([name, results]) => exam(name, results)),
  );
}
