"use strict";

// Each explorer gains `positions()` and `show(positions)`.
for (const explorer of document.querySelectorAll("div.explorer")) {
  const sliders = [...explorer.querySelectorAll("input")];
  const texts = sliders.map((slider) => JSON.parse(slider.dataset.texts));
  const first = explorer.querySelector("img");
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  const status = explorer.querySelector("[data-frames]"); // Only where the frames are in a file
  let frames, latest;

  const say = (words, isWaiting) => {
    if (!status) return;
    status.textContent = words;
    status.classList.toggle("waiting", isWaiting);
  };
  const fetched = () =>
    new Promise((deliver, onerror) => {
      say("Fetching the pictures…", true);
      document.head.append(Object.assign(document.createElement("script"), { src: status.dataset.frames, deliver, onerror }));
    });

  const label = (slider, i) => {
    slider.nextElementSibling.textContent = texts[i][slider.value];
    slider.setAttribute("aria-valuetext", texts[i][slider.value]);
  };
  sliders.forEach(label);

  explorer.positions = () => sliders.map((slider) => slider.valueAsNumber);

  // Each frame holds only what differs from the first picture, so it is painted over that one.
  explorer.show = async (positions) => {
    sliders.forEach((slider, i) => (slider.value = positions[i]));
    sliders.forEach(label);
    const frame = (latest = new Image());
    frames ??= status ? fetched() : Promise.resolve(JSON.parse(explorer.querySelector("script").textContent));
    const all = await frames.catch(() => (frames = null));
    if (!all) return say("The pictures could not be fetched. Check your network, and try again.", true);
    if (frame !== latest) return;
    const [address, caption] = all[positions.reduce((n, at, i) => n * texts[i].length + at, 0)];
    frame.src = address;
    await Promise.all([first.decode(), frame.decode()]);
    if (frame !== latest) return;
    [canvas.width, canvas.height] = [frame.naturalWidth, frame.naturalHeight];
    for (const layer of [first, frame]) canvas.getContext("2d").drawImage(layer, 0, 0);
    canvas.setAttribute("aria-label", `${first.alt} ${caption}`);
    first.replaceWith(canvas);
    say(caption, false);
  };

  explorer.addEventListener("input", () => explorer.show(explorer.positions()));
}
