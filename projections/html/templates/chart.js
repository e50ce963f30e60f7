// The chart of hit points: it fills whatever room it has, and its cursor marks the moment shown.

const cursor = document.querySelector(".cursor");
const chart = cursor?.ownerSVGElement;

function drawCursor(progress) {
  cursor?.setAttribute("transform", `translate(${progress * cursor.dataset.travel})`);
}

function progressAt({ clientX, clientY }) {
  const { x } = new DOMPoint(clientX, clientY).matrixTransform(cursor.parentNode.getScreenCTM().inverse());
  return (x - cursor.x1.baseVal.value) / cursor.dataset.travel;
}

// The lines stretch with the chart, and this keeps its labels from doing so.
function unstretchLabels([{ contentRect: room }]) {
  const drawn = chart.viewBox.baseVal;
  chart.style.setProperty("--unstretch", `${drawn.width / room.width} ${drawn.height / room.height}`);
}

if (chart) {
  chart.setAttribute("preserveAspectRatio", "none");
  new ResizeObserver(unstretchLabels).observe(chart.parentElement);
}
