// The fight's data. Each frame holds only what changed, so some whole states are kept to seek from.

const byId = (id) => document.getElementById(id);
const { names, tokens, frames } = JSON.parse(byId("reel").textContent);

const FRAMES_PER_KEPT_STATE = 64;
const keptStates = [{ scene: {}, cards: [] }];

// A card that has not changed stays the same object, so that drawing can skip it.
function afterFrame(state, frame) {
  const cards = [...state.cards];
  for (const [place, news] of Object.entries(frame.cards ?? {})) {
    cards[place] = news && { ...cards[place], ...news };
  }
  return { scene: { ...state.scene, ...frame.scene }, cards };
}

function stateAt(index) {
  const kept = Math.min(Math.floor(index / FRAMES_PER_KEPT_STATE), keptStates.length - 1);
  let state = keptStates[kept];
  for (let at = kept * FRAMES_PER_KEPT_STATE; at <= index; at++) {
    if (at % FRAMES_PER_KEPT_STATE === 0) keptStates[at / FRAMES_PER_KEPT_STATE] = state;
    state = afterFrame(state, frames[at]);
  }
  return state;
}

const hueOf = (card) => `hue-${card.side % 6}`;
const signed = (swing) => (swing > 0 ? `+${swing}` : swing < 0 ? `−${-swing}` : "");
const toneOf = (swing) => (swing > 0 ? "help" : "harm");
