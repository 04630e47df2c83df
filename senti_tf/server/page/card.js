// Draws one answer. Texts, topics and class names reach the page as text only, never as HTML.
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

function probabilityRow(name, probabilities) {
  const row = element("tr", "");
  row.append(element("th", name));
  for (const probability of probabilities) {
    const cell = row.appendChild(element("td", percent(probability)));
    cell.style.setProperty("--share", percent(probability));
  }
  return row;
}

function howTheVoteWorks({ members, is_calibrated }) {
  if (members.length === 1) return "This model has one member, so there is no vote.";
  const calibration = is_calibrated ? ", then calibrated" : "";
  return `The answer is a weighted mean of the ${members.length} members' votes under it${calibration}.
    Training chose the weights.`;
}

function strongest(words) {
  const notable = words.filter(([, effect]) => Math.abs(effect) >= NOTABLE_EFFECT);
  notable.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  if (!notable.length) return "No word has much effect.";
  return `Strongest: ${notable.slice(0, STRONGEST_WORDS).map(withEffect).join(", ")}`;
}

/** Shades the words. The whole text is one stop for Tab, and the arrow keys move within it. */
function showWords(paragraph, readout, words) {
  const scale = Math.max(FAINT_EFFECT, ...words.map(([, effect]) => Math.abs(effect)));
  const spans = words.map(([word, effect], index) => {
    const span = element("span", word, effect < 0 ? "down" : "up");
    Object.assign(span, { role: "option", ariaLabel: withEffect([word, effect]) });
    span.tabIndex = index ? -1 : 0;
    span.style.setProperty("--strength", (0.6 * Math.abs(effect)) / scale);
    return span;
  });
  paragraph.append(...spans.flatMap((span) => [span, " "]));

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
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: spans.length - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    spans[to]?.focus();
  });
}

export function card(answer, model) {
  const template = document.querySelector(answer.withheld ? "#withheld" : "#answer");
  const section = template.content.cloneNode(true);
  const part = (selector) => section.querySelector(selector);
  if (answer.topic === null) part(".about").append("Overall:");
  else part(".about").append("Toward “", element("bdi", answer.topic), "”:");
  if (answer.withheld) {
    part(".caution").textContent = answer.withheld;
    return section;
  }
  const voters = model.members.length > 1 ? model.members : [];
  part(".label").textContent = answer.label;
  part(".score").textContent = model.has_score ? `score ${signed(answer.score)}` : "";
  part("thead tr").append(...model.classes.map((name) => element("th", name)));
  part("tbody").append(
    probabilityRow("Answer", answer.probabilities),
    ...voters.map((name) => probabilityRow(name, answer.members[name])),
  );
  part(".vote").textContent = howTheVoteWorks(model);
  part(".measure").textContent = model.has_score ? "the score" : `the chance of ${answer.label}`;
  showWords(part(".words"), part(".effect"), answer.words);
  return section;
}
