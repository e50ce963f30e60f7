// The combatants' cards, and the order of turns.

const sideLists = [...document.querySelectorAll(".side ul")];
const rows = names.map((name, place) => {
  const row = byId("card").content.firstElementChild.cloneNode(true);
  row.querySelector(".name").textContent = name;
  row.querySelector(".token").textContent = tokens[place];
  return row;
});
let drawnCards = [];

// Where intentions are declared, each card keeps a line for one, so that cards do not jump about.
const declares = (frame) => Object.values(frame.cards ?? {}).some((news) => news?.intention);
byId("board").classList.toggle("declaring", frames.some(declares));
byId("board").classList.toggle("crowded", names.length > 16);

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Unlike scrollIntoView, this leaves the page itself where the reader put it.
function centreIn(list, item) {
  const box = item.getBoundingClientRect();
  const above = Math.max(0, (list.clientHeight - box.height) / 2);
  list.scrollTop += box.top - list.getBoundingClientRect().top - above;
}

function drawCard(row, card) {
  const part = (name) => row.querySelector(`.${name}`);
  row.classList.toggle("down", card.down);
  row.classList.toggle("vague", card.vague);
  part("hp").textContent = card.hp;
  part("bar").style.setProperty("--fill", `${card.fill}%`);
  part("tags").replaceChildren(...card.tags.map((tag) => element("bdi", "tag", tag)));
  part("figures").textContent = card.figures;
  part("intention").textContent = card.intention && `declared ${card.intention}`;
}

function drawSides(cards) {
  sideLists.forEach((list, side) => {
    list.replaceChildren(...rows.filter((_, place) => cards[place]?.side === side));
    list.parentElement.hidden = !list.firstChild;
  });
}

function drawOrder({ scene, cards }) {
  const turns = scene.order.map((place) => {
    const card = cards[place];
    const turn = element("li", `${hueOf(card)} ${card.down ? "down" : ""}`, "");
    turn.append(element("bdi", "", names[place]), element("small", "", card.initiative ?? ""));
    if (place === scene.actor) turn.setAttribute("aria-current", "true");
    return turn;
  });
  byId("order").replaceChildren(...turns);
  const present = turns[scene.order.indexOf(scene.actor)];
  if (present) centreIn(byId("order"), present);
}

function drawBoard(state, frame) {
  const { scene, cards } = state;
  if (rows.some((_, place) => cards[place]?.side !== drawnCards[place]?.side) || !cards.length) {
    drawSides(cards);
  }
  rows.forEach((row, place) => {
    if (cards[place] && cards[place] !== drawnCards[place]) drawCard(row, cards[place]);
    row.classList.toggle("acting", place === scene.actor);
    const swing = frame.swings?.[place];
    const label = row.querySelector(".swing");
    if (label.textContent !== signed(swing)) {
      Object.assign(label, { className: `swing ${toneOf(swing)}`, textContent: signed(swing) });
    }
  });
  drawnCards = cards;
  drawOrder(state);
}
