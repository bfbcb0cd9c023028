"use strict";

const query = new URLSearchParams(location.search);

// Use the largest type that fits. Failing that, wrap tables' cells, and then shrink the slide.
function fit(page) {
  const content = page.querySelector(".content");
  const fitsWith = (name, value) => {
    content.style.setProperty(name, value);
    return content.scrollHeight <= content.clientHeight && content.scrollWidth <= content.clientWidth;
  };
  const sizes = page.querySelector(".figure") ? [21] : [28, 26, 24, 22, 21];
  let scale = 1;
  content.style.setProperty("--wrap", "nowrap");
  if (!sizes.some((size) => fitsWith("--small", `${size}px`)) && !fitsWith("--wrap", "normal")) {
    let [fits, overflows] = [0, 1];
    for (let halving = 0; halving < 10; halving++) {
      const middle = (fits + overflows) / 2;
      if (fitsWith("--scale", middle)) fits = middle;
      else overflows = middle;
    }
    scale = fits || overflows;
    fitsWith("--scale", scale);
  }
  page.dataset.scale = scale;
}

// Each frame holds only what differs from the first picture, so it is painted over that one.
function connect(explorer, number) {
  const sliders = [...explorer.querySelectorAll("input")];
  const first = explorer.querySelector("img");
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  let frames, latest;

  explorer.show = async (positions) => {
    let index = 0;
    sliders.forEach((slider, i) => {
      const texts = JSON.parse(slider.dataset.texts);
      slider.value = positions[i];
      slider.nextElementSibling.textContent = texts[slider.value];
      slider.setAttribute("aria-valuetext", texts[slider.value]);
      index = index * texts.length + slider.valueAsNumber;
    });
    frames ??= JSON.parse(explorer.querySelector("script").textContent);
    const frame = (latest = new Image());
    frame.src = frames[index][0];
    await frame.decode();
    if (frame !== latest) return;
    [canvas.width, canvas.height] = [first.naturalWidth, first.naturalHeight];
    for (const layer of [first, frame]) canvas.getContext("2d").drawImage(layer, 0, 0);
    canvas.setAttribute("aria-label", `${first.alt} ${frames[index][1]}`);
    first.replaceWith(canvas);
  };

  explorer.addEventListener("input", () => {
    const positions = sliders.map((slider) => slider.valueAsNumber);
    explorer.show(positions);
    // A slider moved in the speaker view moves on the projector too.
    if (query.has("receiver")) parent.opener?.postMessage(JSON.stringify({ number, positions }), "*");
  });

  // A slider keeps the arrow keys. Any key that pages, as a clicker's do, is handed back.
  explorer.addEventListener("keydown", (event) => {
    if (/^(Arrow|Home|End|Tab|Shift|F\d)/.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation(); // It would open the overview.
    else event.preventDefault(); // Page Down would move the slider too.
  });

  for (const slider of sliders) {
    const texts = JSON.parse(slider.dataset.texts);
    slider.setAttribute("aria-valuetext", texts[slider.value]);
  }
}

window.addEventListener("load", () => {
  // Without reveal.js's class every slide is laid out, one under another: to measure, or to print.
  const deck = document.querySelector(".reveal");
  deck.className = "handout";
  deck.querySelectorAll(".page").forEach(fit);
  const explorers = deck.querySelectorAll("div.explorer");
  explorers.forEach(connect);
  if (query.has("print-pdf")) return;

  deck.className = "reveal";
  window.addEventListener("message", ({ data }) => {
    if (typeof data !== "string" || !data.startsWith('{"number"')) return;
    const { number, positions } = JSON.parse(data);
    explorers[number]?.show(positions);
  });
  Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  document.addEventListener("keydown", (event) => {
    const slider = Reveal.getCurrentSlide()?.querySelector("input");
    if (event.key !== "Tab" || !slider || event.target.matches("input")) return;
    event.preventDefault();
    slider.focus();
  });
  Reveal.on("slidechanged", () => document.activeElement.blur());
});
