import assert from "node:assert/strict";
import { test } from "node:test";
import { assertIncludes, assertLacks, assertNote, bodyOf, request, serve, typed } from "./support/index.mjs";

const prose = "Enough prose to make this a page with content. ".repeat(5).trim();
const menu = (word) => ["a", "b", "c"].map((page) => `<a href="/${page}">${word} ${page}</a>`).join(" ");

/** Converts a page, which a comment makes large enough for that. */
async function convert(t, html, path = "/") {
  const { url } = await serve(t, typed("text/html", `${html}<!--${" ".repeat(8192)}-->`));
  const result = await request({ url: url + path, format: "readable" });
  assert.equal(result.details.body.view, "markdown");
  return result;
}

const markdown = async (...args) => bodyOf(await convert(...args));

test("a documentation page keeps its content and loses the rest", async (t) => {
  const html = `<!doctype html><html><head><title>Setup - Site</title><style>p { color: red }</style></head><body>
    <a href="#main">Skip to content</a><nav>${menu("Menu")}</nav>
    <main><h1>Setup<a class="headerlink" href="#setup" title="Permalink">¶</a></h1>
    <p>${prose}<p>See <a href="../api.html#run" title="A tooltip"><code>run()</code></a> and <a href="#notes">notes</a>.
    <img src="data:image/png;base64,AAAA" alt="A chart">
    <pre><code class="language-sh"><span>if</span> [ a &lt; b ]; then\n\techo\nfi</code></pre>
    <table><tr><th>Key<th colspan="2">Range<tr><th>size<td>1<td>2<sup>10</sup></table>
    <div hidden>On Windows, use a pipe.</div><details><summary>More</summary>Folded text</details>
    <script>document.write("<p>Scripted</p>")</script></main><footer>${menu("Footer")}</footer></body></html>`;
  const expected = [
    "# Setup",
    prose,
    "See [`run()`](../api.html#run) and notes. A chart",
    "```sh\nif [ a < b ]; then\n\techo\nfi\n```",
    "| Key | Range | |\n|---|---|---|\n| size | 1 | 2^10 |",
    "On Windows, use a pipe.\nMore\nFolded text\n",
  ];
  assert.equal(await markdown(t, html), expected.join("\n\n"));
});

test("navigation goes, however it is marked", async (t) => {
  const bars = [
    `<div role="navigation">${menu("Gone")}</div>`,
    `<div class="site-sidebar">${menu("Gone")}</div>`,
    `<ol class="breadcrumb"><li>Gone</ol>`,
    `<aside><div>${menu("Gone")}</div></aside>`,
    `<ul><li><a href="#a">Gone</a><li><a href="#b">Gone</a><li><a href="#c">Gone</a></ul>`,
  ];
  const html = `<div>${menu("Gone")}</div><h1>Title</h1><p>${prose}</p>${bars.join("")}`;
  assert.equal(await markdown(t, html), `# Title\n\n${prose}\n`);
});

test("content that only looks like navigation stays", async (t) => {
  const pages = [
    `<h1>Index</h1><p>${prose}</p><div>${menu("Kept")}</div>`,
    `<main><p>${prose}</p><ul><li>${menu("Kept")}</ul></main>`,
    `<p>${prose}</p><div class="sidebar">Kept: a remark beside the text, with <a href="/a">a link</a>.</div>`,
    `<p>${prose}</p><div class="layout has-sidebar">${menu("Kept")}</div>`,
    `<p>${prose}</p><nav>Never closed<main>Kept</main>`,
    `<p>${prose}</p><nav><pre>Kept</pre></nav>`,
    `<nav>${menu("Kept")}</nav>`,
  ];
  for (const html of pages) assertIncludes(await markdown(t, html), "Kept");
});

test("the link to the next page outlives its navigation", async (t) => {
  const text = await markdown(t, `<p>${prose}</p><nav>${menu("Page")}<a rel="next" href="?page=2">Older</a></nav>`);
  assert.equal(text, `${prose}\n\n[Older](?page=2)\n`);
});

test("a link to a place in this page is text, even when it names the page", async (t) => {
  const html = '<a href="page.html#x">here</a> <a href="other.html#x">there</a>';
  assert.equal(await markdown(t, html, "/docs/page.html"), "here [there](other.html#x)\n");
});

test("a base is applied to links and images", async (t) => {
  const html = '<base href="https://cdn.test/v2/"><a href="../a">a</a> <img src="b.png" alt="b">';
  assert.equal(await markdown(t, html), "[a](https://cdn.test/a) ![b](https://cdn.test/v2/b.png)\n");
});

test("a form keeps its text, and what it takes to submit it", async (t) => {
  const html = `<form action="/login" method="post"><p>Sign in first.<input type="hidden" name="csrf" value="t0k3n">
    <p><label>User <input name="user" placeholder="Your name"></label>
    <select name="realm"><option value="1">Staff<option selected>Guest</select> <button>Go</button></form>`;
  const lines = [
    "[form POST /login]",
    "Sign in first. [hidden name=csrf value=t0k3n]",
    'User [text name=user placeholder="Your name"] [select name=realm: Staff (1) | Guest (selected)] Go\n',
  ];
  assert.equal(await markdown(t, html), lines.join("\n\n"));
});

test("a page that scripts would fill says so", async (t) => {
  const result = await convert(t, '<title>App</title><div id="root"></div><script>start("state")</script>');
  assert.equal(bodyOf(result), "# App\n");
  assertNote(result, /little text/, /scripts/);
  assertLacks((await convert(t, `<p>${prose}</p><script></script>`)).text, "little text");
});
