// What a reader could not see or read on the page as it is now laid out.
() => {
  const SMALLEST_FIGURE = 0.6; // of its drawn size, at which 10-point labels are 8 pixels high
  const faults = [];
  const root = document.documentElement;
  const article = document.querySelector("article.bd-article");
  const shown = (selector) => [...article.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const edge = article.getBoundingClientRect().right + 1;

  if (root.scrollWidth > root.clientWidth + 1) faults.push("the page scrolls sideways");
  for (const element of shown("table, p, mjx-container[display] > mjx-math")) {
    const boxes = [element, element.parentElement].filter((box) => box.clientWidth && box.tagName != "SECTION");
    const hidden = element.tagName == "TABLE" && boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
    if (hidden || element.getBoundingClientRect().right > edge)
      faults.push(`clipped ${element.tagName}: ${element.textContent.trim().slice(0, 60)}`);
  }
  for (const image of shown("img")) {
    const least = image.matches(".plot") ? SMALLEST_FIGURE * image.naturalWidth : Math.min(280, image.naturalWidth);
    if (!image.naturalWidth || image.width < least) faults.push(`unreadable image: ${image.alt}`);
  }
  for (const formula of shown(".math"))
    if (!formula.querySelector("mjx-container") || formula.querySelector("mjx-merror"))
      faults.push(`equation not drawn: ${formula.textContent.slice(0, 60)}`);
  return faults;
}
