const search = document.getElementById("search");
const issues = [...document.querySelectorAll(".issue")];
const plain = (text) => text.toLowerCase().replaceAll("’", "'");
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// Keep the quotes that hold every word, and the whole of an issue whose name does.
function filter() {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  const matches = (node) => node && words.every((word) => plain(node.textContent).includes(word));
  let groups = 0, quotes = 0;
  for (const issue of issues) {
    const all = [...issue.querySelectorAll("blockquote")];
    const whole = !words.length || matches(issue.querySelector(".name"));
    for (const quote of all) quote.hidden = !whole && !matches(quote);
    const kept = all.filter((quote) => !quote.hidden).length;
    issue.hidden = !whole && !kept;
    issue.open = words.length > 0 && !issue.hidden;
    issue.classList.toggle("filtered", !whole);
    issue.querySelector(".more")?.toggleAttribute("open", !whole);
    groups += !issue.hidden;
    quotes += kept;
  }
  const result = groups ? `${count(quotes, "quote")} in ${count(groups, "group")}` : "Nothing on this page matches";
  document.getElementById("matches").textContent = words.length ? result : "";
}

function reveal(hash) {
  const issue = issues.find((issue) => `#${issue.id}` === hash);
  if (!issue) return;
  if (issue.hidden) {
    search.value = "";
    filter();
  }
  issue.open = true;
}

if (search) {
  search.hidden = false;
  let pause;
  search.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(filter, 150);
  });
}
addEventListener("click", (event) => reveal(event.target.hash));
reveal(location.hash);
