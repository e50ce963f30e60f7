// Which moment is shown: the timeline, the buttons, the keyboard and the address.

const story = byId("story");
const timeline = byId("timeline");
const passages = [...story.querySelectorAll("li")];
const labels = passages.map((passage) => passage.firstChild.textContent);
const roundStarts = passages.flatMap((passage, index) => (passage.previousElementSibling ? [] : index));
const lastIndex = frames.length - 1;
const playShape = byId("play").querySelector("path").getAttribute("d");
const PAUSE_SHAPE = "M7 5h4v14H7zM13 5h4v14h-4z";

let shown = 0;
let playing;
let addressing;

function show(wanted) {
  const index = Math.max(0, Math.min(lastIndex, wanted));
  const state = stateAt(index);
  drawBoard(state, frames[index]);
  drawMap(state, frames[index], stateAt(Math.max(index - 1, 0)));
  byId("scene").textContent = state.scene.title;
  byId("waiting").textContent = state.scene.waiting;
  Object.assign(byId("link"), { href: `#step-${labels[index]}`, textContent: `step ${labels[index]}` });
  timeline.value = index;
  timeline.setAttribute("aria-valuetext", `${state.scene.title}, step ${labels[index]}`);
  const progress = index / Math.max(lastIndex, 1);
  timeline.style.setProperty("--progress", progress);
  drawCursor(progress);
  tell(index);
  shown = index;
}

// Only the rounds that are `near` are laid out, which keeps a long story quick.
function tell(index) {
  const passage = passages[index];
  passages[shown].removeAttribute("aria-current");
  passage.setAttribute("aria-current", "step");
  const near = new Set(passages.slice(Math.max(0, index - 50), index + 50).map((each) => each.parentElement));
  for (const round of story.children) {
    round.classList.toggle("present", round === passage.parentElement);
    round.classList.toggle("near", near.has(round));
  }
  byId("caption").replaceChildren(...gistOf(passage).map((line) => element("span", line.className, line.textContent)));
  centreIn(story, passage);
}

// What was done and what came of it, or else the most telling lines there are.
function gistOf(passage) {
  const outcomes = ".harm, .help, .grave";
  if (passage.querySelector(outcomes)) return [...passage.querySelectorAll(`.action, ${outcomes}`)];
  const told = passage.querySelectorAll("h3, p:not(.detail)");
  return [...(told.length ? told : passage.querySelectorAll("p"))];
}

// Browsers limit how often a page may change its address.
function keepAddress() {
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", byId("link").href), 150);
}

function seek(index) {
  pause();
  show(index);
  keepAddress();
}

function markPlaying(label, outline) {
  byId("play").setAttribute("aria-label", label);
  byId("play").title = `${label} (space)`;
  byId("play").querySelector("path").setAttribute("d", outline);
}

function pause() {
  clearTimeout(playing);
  playing = undefined;
  markPlaying("Play", playShape);
}

// A moment stays for about as long as it takes to read.
function playFrom(index) {
  if (index >= lastIndex) return seek(lastIndex);
  show(index);
  markPlaying("Pause", PAUSE_SHAPE);
  const milliseconds = Math.min(3500, 400 + 350 * (passages[index].children.length - 1));
  playing = setTimeout(() => playFrom(index + 1), milliseconds / byId("speed").value);
}

// A step that was undone, or is not in these rounds, gives the nearest one before it.
function followAddress() {
  const [, label, step] = location.hash.match(/^#step-((\d+)(?:\.\d+)?)$/) ?? [];
  const exact = labels.indexOf(label);
  clearTimeout(addressing);
  pause();
  show(exact >= 0 ? exact : labels.findLastIndex((each) => parseInt(each) <= Number(step)));
}

const actions = {
  "earlier-round": () => seek(roundStarts.findLast((start) => start < shown) ?? 0),
  back: () => seek(shown - 1),
  play: () => (playing ? seek(shown) : playFrom(shown === lastIndex ? 0 : shown + 1)),
  forward: () => seek(shown + 1),
  "later-round": () => seek(roundStarts.find((start) => start > shown) ?? lastIndex),
};
const keys = {
  PageUp: actions["earlier-round"],
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  PageDown: actions["later-round"],
  Home: () => seek(0),
  End: () => seek(lastIndex),
};

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
timeline.addEventListener("input", () => seek(timeline.valueAsNumber));
addEventListener("hashchange", followAddress);

addEventListener("keydown", (event) => {
  const ownsKey = event.target.matches(event.key === " " ? "select, button" : "select");
  if (ownsKey || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});

story.addEventListener("click", (event) => {
  const passage = event.target.closest("li");
  if (passage && !event.target.closest("a") && getSelection().isCollapsed) seek(passages.indexOf(passage));
});

chart?.addEventListener("click", (event) => seek(Math.round(progressAt(event) * lastIndex)));

// Thousands of links would bury the controls for anyone who moves by the Tab key.
for (const passage of passages) passage.firstChild.tabIndex = -1;
document.body.classList.add("live");
followAddress();
