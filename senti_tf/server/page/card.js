// Draws the answers. Texts, topics and class names reach the page as text only, never as HTML.
const FAINT_EFFECT = 0.2; // a text's strongest word gets the full shade only from here up
const NOTABLE_EFFECT = 0.05;
const STRONGEST_WORDS = 3;

export const element = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

const percent = (value) => `${Math.round(100 * value)}%`;
const signed = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
}).format;
// The invisible marks keep right-to-left text from reordering the line.
const withEffect = ([word, effect]) => `“\u2068${word}\u2069”\u00a0${signed(effect)}`;
const languageNames = new Intl.DisplayNames("en", { type: "language" });

function fromTemplate(id) {
  const copy = document.getElementById(id).content.cloneNode(true);
  return [copy, (selector) => copy.querySelector(selector)];
}

const about = ({ topic }) =>
  topic === null ? ["Overall"] : ["Toward “", element("bdi", topic), "”"];
const scoreOf = (answer, model) => (model.has_score ? `score ${signed(answer.score)}` : "");

function probabilityRow(name, note, probabilities) {
  const row = element("tr", "");
  row.appendChild(element("th", name)).append(element("small", note));
  for (const probability of probabilities) {
    const cell = row.appendChild(element("td", percent(probability)));
    cell.style.setProperty("--share", percent(probability));
  }
  return row;
}

function voterRow({ name, weight, ignores_topic }, answer) {
  const aside = ignores_topic && answer.topic !== null ? ", ignores the topic" : "";
  return probabilityRow(name, `weight\u00a0${weight}${aside}`, answer.members[name]);
}

function voterItem({ name, description }) {
  const item = element("li", "");
  item.append(element("strong", name), ` ${description}`);
  return item;
}

function strongest(words) {
  const notable = words.filter(([, effect]) => Math.abs(effect) >= NOTABLE_EFFECT);
  notable.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  if (!notable.length) return "No word has much effect.";
  return `Strongest: ${notable.slice(0, STRONGEST_WORDS).map(withEffect).join(", ")}`;
}

/** Shades the words. The whole text is one stop for Tab, and the arrow keys move within it. */
function showWords(paragraph, readout, pieces) {
  const words = pieces.filter(([, effect]) => effect !== null);
  const scale = Math.max(FAINT_EFFECT, ...words.map(([, effect]) => Math.abs(effect)));
  const shaded = ([word, effect]) => {
    const span = element("span", word, effect < 0 ? "down" : "up");
    Object.assign(span, { role: "option", tabIndex: -1, ariaLabel: withEffect([word, effect]) });
    span.style.setProperty("--strength", (0.6 * Math.abs(effect)) / scale);
    return span;
  };
  paragraph.append(...pieces.map((piece) => (piece[1] === null ? piece[0] : shaded(piece))));
  const spans = [...paragraph.children];
  spans[0]?.setAttribute("tabindex", 0);

  const summary = strongest(words);
  const read = (span) => {
    readout.textContent = spans.includes(span) ? `Effect of ${span.ariaLabel}` : summary;
  };
  read(null);
  paragraph.addEventListener("pointerover", ({ target }) => read(target));
  paragraph.addEventListener("pointerleave", () => read(document.activeElement));
  paragraph.addEventListener("focusout", () => read(null));
  paragraph.addEventListener("focusin", ({ target }) => {
    paragraph.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
    read(target);
  });
  paragraph.addEventListener("keydown", (event) => {
    const at = spans.indexOf(event.target);
    const right = getComputedStyle(paragraph).direction === "rtl" ? -1 : 1;
    const places = { ArrowLeft: at - right, ArrowRight: at + right, Home: 0, End: spans.length - 1 };
    const to = places[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    spans[to]?.focus();
  });
}

/** The first card also says what the colours and the members are. */
export function card(answer, model, isFirst) {
  const [section, part] = fromTemplate(answer.withheld ? "withheld" : "answer");
  part(".about").append(...about(answer), ":");
  if (answer.withheld) {
    part(".caution").textContent = answer.withheld;
    return section;
  }
  part(".label").textContent = answer.label;
  part(".score").textContent = scoreOf(answer, model);
  part("thead tr").append(...model.classes.map((name) => element("th", name)));
  part("tbody").append(
    probabilityRow("Answer", "", answer.probabilities),
    ...model.voters.map((voter) => voterRow(voter, answer)),
  );
  part(".vote p").textContent = model.vote;
  part(".vote ul").append(...model.voters.map(voterItem));
  part(".measure").textContent = model.has_score ? "the score" : `the chance of ${answer.label}`;
  part(".words").lang = answer.language;
  showWords(part(".words"), part(".effect"), answer.pieces);
  part(".vote").hidden = !isFirst;
  part(".key").hidden = !isFirst && model.has_score;
  return section;
}

/** The text's language and, with topics, every verdict at a glance. */
export function verdicts(answers, model) {
  const [block, part] = fromTemplate("verdicts");
  const { language } = answers[0];
  part(".language").textContent = language && `Language: ${languageNames.of(language)}`;
  for (const answer of answers.length > 1 ? answers : []) {
    const [term, verdict] = [element("dt", ""), element("dd", "")];
    term.append(...about(answer));
    if (answer.withheld) verdict.append("no answer");
    else verdict.append(element("strong", answer.label), " ", element("small", scoreOf(answer, model)));
    part("dl").append(term, verdict);
  }
  return block;
}

export function guide(answers, model) {
  if (answers[0].withheld) return "";
  const [aside, part] = fromTemplate("guide");
  part(".measure").textContent = model.has_score ? "the score" : "the answer's chance";
  part(".past-one").hidden = !model.has_score;
  part(".contrast").hidden = !model.has_score || answers.length === 1;
  return aside;
}
