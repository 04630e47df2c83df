// Texts, topics and class names reach the page through textContent only, never as HTML.
const form = document.querySelector("form");
const results = document.querySelector("main");
const error = document.querySelector("#error");
let latestRequest = 0;

const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(2);
const percent = (value) => `${Math.round(100 * value)}%`;
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function probabilityRow(name, probabilities) {
  const row = element("tr", "");
  row.append(element("th", name));
  for (const probability of probabilities) {
    const cell = row.appendChild(element("td", percent(probability)));
    cell.style.setProperty("--share", percent(probability));
  }
  return row;
}

function highlighted(words) {
  // The floor keeps a text in which nothing matters pale.
  const strongest = Math.max(0.25, ...words.map(([, effect]) => Math.abs(effect)));
  return words.flatMap(([word, effect]) => {
    const span = element("span", word);
    span.className = effect < 0 ? "down" : "up";
    span.title = signed(effect);
    span.style.setProperty("--strength", (0.6 * Math.abs(effect)) / strongest);
    return [span, " "];
  });
}

function caution(answer) {
  if (answer.known < 0.5) return `The model knows only ${percent(answer.known)} of these words.`;
  return answer.topic_mentioned === false ? "The text does not mention this topic." : "";
}

function card(answer, classes) {
  const section = document.querySelector("template").content.cloneNode(true);
  const part = (selector) => section.querySelector(selector);
  const hasScore = answer.score !== null;
  part(".about").textContent = answer.topic === null ? "Overall" : `Toward “${answer.topic}”`;
  part(".label").textContent = answer.label;
  part(".score").textContent = hasScore ? `score ${signed(answer.score)}` : "";
  part(".measure").textContent = hasScore ? "the score" : `the chance of ${answer.label}`;
  part(".caution").textContent = caution(answer);
  part("thead tr").append(...classes.map((name) => element("th", name)));
  part("tbody").append(
    probabilityRow("Answer", answer.probabilities),
    ...Object.entries(answer.members).map(([name, vote]) => probabilityRow(name, vote)),
  );
  part(".words").append(...highlighted(answer.words));
  return section;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const request = ++latestRequest;
  const topics = form.elements.topics.value.split(",").map((topic) => topic.trim());
  const body = JSON.stringify({ text: form.elements.text.value, topics: topics.filter(Boolean) });
  const reply = await fetch("try", { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "The server did not answer. Is senti-tf serve still running?" }));
  if (request !== latestRequest) return;
  error.textContent = reply.error ?? "";
  results.replaceChildren(...(reply.answers ?? []).map((answer) => card(answer, reply.classes)));
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

const model = await (await fetch("try")).json();
document.querySelector("#model").textContent = `${model.name}, version ${model.version}`;
document.querySelector("#topics").hidden = !model.follows_topics;
