const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const root = document.documentElement;

// What the reader has done, an entry to a key, so that two tabs lose none of each other's.
// The 1 is the format. Where storage is forbidden, entries last as long as the page.
// A course goes by its address, which outlasts a new title, and until it has one by its title.
const unsaved = new Map();
const { course, address } = root.dataset;
const keyOf = (name, owner = address || course) => JSON.stringify(["lessons", 1, owner, name]);
const recall = (name) => {
  try {
    return unsaved.get(name) ?? localStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name, course)) ?? "";
  } catch {
    return "";
  }
};
const remember = (name, text) => {
  try {
    localStorage.setItem(keyOf(name), text);
  } catch {
    unsaved.set(name, text);
  }
};

// Light and dark
{
  const button = document.querySelector("button.theme");
  const say = () => button.setAttribute("aria-pressed", root.dataset.theme === "dark");
  button.addEventListener("click", () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    say();
    try {
      localStorage["lessons-theme"] = root.dataset.theme;
    } catch {}
  });
  say();
}

// Questions. A choice's reason shows once it is checked, and every reason once the right one is.
const showTally = () => {
  const [asked, right] = [all("form.asked").length, all("form.asked.solved").length];
  for (const tally of all(".tally")) {
    tally.hidden = !asked;
    tally.textContent = `Questions that you have right on this page: ${right} of ${asked}.`;
  }
};
for (const form of all("form.asked")) {
  const name = `question ${form.dataset.name}`;
  const show = () => {
    const chosen = all("input", form).find((input) => input.value === recall(name));
    const isRight = Boolean(chosen?.closest(".right"));
    if (chosen) chosen.checked = true;
    for (const choice of all(".choice", form)) {
      choice.classList.toggle("chosen", choice.contains(chosen ?? null));
      choice.querySelector(".why").hidden = !isRight && !choice.contains(chosen ?? null);
    }
    form.classList.toggle("solved", isRight);
    form.querySelector("[type=reset]").hidden = !chosen;
    showTally();
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    remember(name, new FormData(form).get("choice"));
    show();
    form.querySelector("[role=status]").textContent = form.querySelector(".chosen .why").textContent;
  });
  form.addEventListener("reset", () => {
    remember(name, "");
    show();
    form.querySelector("[role=status]").textContent = "";
    form.querySelector("input").focus();
  });
  addEventListener("storage", (event) => event.key === keyOf(name) && show());
  show();
}

for (const box of all(".writing textarea")) {
  const name = `written ${box.dataset.name}`;
  box.value = recall(name);
  box.addEventListener("input", () => remember(name, box.value));
  addEventListener("storage", (event) => event.key === keyOf(name) && (box.value = recall(name)));
}

// Progress on the home page, also when Back brings it out of the browser's memory.
addEventListener("pageshow", () => {
  const main = document.querySelector("main");
  if (main.dataset.lesson) remember("last", location.pathname.split("/").pop());
  const last = all(".part h3 a").find((link) => link.getAttribute("href") === recall("last"));
  if (last) Object.assign(main.querySelector(".start"), { href: last.href, textContent: `Continue: ${last.textContent}` });
  for (const progress of all(".progress")) {
    const questions = Object.entries(JSON.parse(progress.dataset.right));
    const right = questions.filter(([name, ids]) => ids.includes(recall(`question ${name}`))).length;
    const total = `${questions.length} question${questions.length > 1 ? "s" : ""}`;
    progress.textContent = right ? `${right} of ${total} right` : total;
    progress.classList.toggle("begun", right > 0);
    progress.hidden = !questions.length;
  }
});

// The keyboard can reach whatever scrolls sideways.
const scrollers = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
all("pre, .result, .text > table, .card > table, .formula.display, .figure").forEach((box) => scrollers.observe(box));

// On a narrow screen, a tap enlarges a figure, which can then be dragged sideways.
for (const figure of all(".cell .figure")) figure.addEventListener("click", () => figure.classList.toggle("enlarged"));

// The contents follow the reader.
{
  const links = all(".contents .sections a");
  const headings = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  const follow = () => {
    const at = headings.findLastIndex((heading) => heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, i) => link.classList.toggle("here", i === at));
  };
  addEventListener("scroll", follow, { passive: true });
  const contents = document.querySelector(".contents");
  if (contents) {
    const current = contents.querySelector("[aria-current]").parentElement;
    contents.scrollTop = current.offsetTop + current.offsetHeight / 2 - contents.clientHeight / 2;
    matchMedia("(min-width: 68rem)").addEventListener("change", (wide) => (contents.firstElementChild.open = wide.matches));
  }
}
