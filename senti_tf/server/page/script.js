// Asks the server as the user types, and shows only the answer to what the form holds now.
import { card, element, guide, verdicts } from "./card.js";

const PAUSE_IN_TYPING_MS = 150;
const RETRY_MS = 1000;
const PATIENCE_MS = 5000;
const GONE = `The server is not answering. Is senti-tf serve still running?
  This page will go on when the server is back.`;
const SLOW = `The server has not answered yet. A long text can take a while.
  If the wait goes on, restart senti-tf serve; this page will then ask again.`;

const form = document.querySelector("form");
const topicsField = document.querySelector("#topics");
const results = document.querySelector("main");
const status = document.querySelector("#status");
const error = document.querySelector("#error");
let latest = new AbortController();

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The status and the reply, or nothing if the server is gone. */
async function askOnce(request) {
  const slow = setTimeout(() => (error.textContent = SLOW), PATIENCE_MS);
  try {
    const response = await fetch("try", request);
    const reply = await (response.ok ? response.json() : response.json().catch(() => ({})));
    return { code: response.status, reply };
  } catch {
    return {};
  } finally {
    clearTimeout(slow);
  }
}

/** The server's reply, or an error that says why it refused. It waits while it is busy or gone. */
async function ask(request) {
  for (;;) {
    const { code, reply } = await askOnce(request);
    request.signal.throwIfAborted();
    error.textContent = code ? "" : GONE;
    status.textContent = code === 503 ? "The server is busy. Waiting…" : "";
    if (code === 200) return reply;
    if (code && code !== 503) {
      throw new Error(reply.error ?? `The server answered with error ${code}.`);
    }
    await pause(RETRY_MS);
  }
}

function question() {
  const topics = topicsField.hidden ? [] : form.elements.topics.value.toWellFormed().split(",");
  return JSON.stringify({
    text: form.elements.text.value.toWellFormed(),
    topics: [...new Set(topics.map((topic) => topic.trim()).filter(Boolean))],
  });
}

function show({ model, answers, truncated }) {
  document.querySelector("#model").textContent = `${model.name}, version ${model.version}`;
  document.querySelector("#scale").hidden = !model.has_score;
  topicsField.hidden = !model.follows_topics;
  form.elements.text.lang = form.elements.topics.lang = answers?.[0].language ?? "";
  if (!answers) return;
  if (truncated) {
    const limit = model.max_characters.toLocaleString("en");
    results.append(element("p", `The model read the first ${limit} characters.`, "caution"));
  }
  results.append(
    verdicts(answers, model),
    ...answers.map((answer, index) => card(answer, model, index === 0)),
    guide(answers, model),
  );
  const headings = [...results.querySelectorAll("section h2")].map((h2) => h2.textContent);
  status.replaceChildren(element("span", headings.join(". "), "spoken"));
}

async function update() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const hasText = form.elements.text.value.trim() !== "";
  results.replaceChildren();
  results.ariaBusy = hasText;
  status.textContent = hasText ? "Scoring…" : "";
  error.textContent = "";
  try {
    await pause(PAUSE_IN_TYPING_MS);
    show(await ask(hasText ? { method: "POST", body: question(), signal } : { signal }));
  } catch (failure) {
    if (signal.aborted) return;
    status.textContent = "";
    error.textContent = failure.message;
  }
  results.ariaBusy = false;
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
// A browser may fill the form again after a reload or a step back.
addEventListener("pageshow", update);
