// The map: terrain, tokens, and the moves and blows of this moment. One unit is one square.

const map = byId("map");
// On a very large map, tokens are drawn larger than their squares so that they can be seen.
const tokenScale = map && Math.max(1, Math.max(map.viewBox.baseVal.width, map.viewBox.baseVal.height) / 40);
const pieces = [];
let drawnTerrain;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(map.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const cornerOf = ([x, y]) => [x - map.dataset.left, y - map.dataset.top];
const centreOf = (square) => cornerOf(square).map((edge) => edge + 0.5);

// Tokens are drawn 100 units to a square, since browsers will not set very small type.
function placed(node, square) {
  const [x, y] = centreOf(square);
  node.style.transform = `translate(${x}px, ${y}px) scale(${tokenScale / 100})`;
  return node;
}

function newPiece(place) {
  return shape(
    "g",
    { role: "img" },
    shape("title", {}),
    shape("circle", { class: "halo", r: 56 }),
    shape("circle", { class: "rim", r: 43 }),
    shape("circle", { class: "ring", r: 43, pathLength: 100, transform: "rotate(-90)" }),
    shape("circle", { class: "disc", r: 35 }),
    shape("text", { "font-size": tokens[place].length > 2 ? 27 : 35 }, tokens[place]),
  );
}

function drawPiece(place, card, acting) {
  const piece = (pieces[place] ??= newPiece(place));
  if (!card?.at) return piece.remove();
  const layer = byId(card.down ? "fallen" : "tokens");
  if (piece.parentNode !== layer) layer.append(piece);
  piece.setAttribute("class", `piece ${hueOf(card)} ${acting ? "acting" : ""}`);
  piece.firstChild.textContent = `${names[place]}, ${card.hp}, at ${card.at}`;
  piece.querySelector(".ring").style.strokeDasharray = `${card.fill} 100`;
  placed(piece, card.at);
}

function drawTerrain(terrain) {
  const patches = Object.entries(terrain).map(([kind, squares]) => {
    const d = squares.map((square) => `M${cornerOf(square)}h1v1h-1z`).join("");
    return shape("path", { "data-kind": kind, d }, shape("title", {}, kind));
  });
  byId("terrain").replaceChildren(...patches);
  drawnTerrain = terrain;
}

function trace(from, to, className) {
  if (!from || !to || `${from}` === `${to}`) return [];
  return shape("path", { class: className, d: `M${centreOf(from)}L${centreOf(to)}` });
}

function drawMap({ scene, cards }, frame, before) {
  if (!map) return;
  if (scene.terrain !== drawnTerrain) drawTerrain(scene.terrain);
  names.forEach((_, place) => drawPiece(place, cards[place], place === scene.actor));
  const at = (place) => cards[place]?.at;
  byId("traces").replaceChildren(
    ...cards.flatMap((card, place) => (card ? trace(before.cards[place]?.at, card.at, `move ${hueOf(card)}`) : [])),
    ...(frame.blows ?? []).flatMap(([source, target, outcome]) => trace(at(source), at(target), `blow ${outcome}`)),
  );
  const swings = Object.entries(frame.swings ?? {}).filter(([place]) => at(place));
  byId("swings").replaceChildren(
    ...swings.map(([place, swing]) => placed(shape("text", { class: toneOf(swing), x: 32, y: -34 }, signed(swing)), at(place))),
  );
}
