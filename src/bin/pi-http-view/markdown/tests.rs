use super::*;

fn markdown(html: &str) -> String {
    let text = view(html, &Options::default()).unwrap().text;
    String::from_utf8(text).unwrap().trim_end().to_owned()
}

#[track_caller]
fn assert_converts(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(markdown(html), *expected, "{html}");
    }
}

#[test]
fn prose() {
    assert_converts(&[
        ("\u{feff}<P>a\r\n  b&nbsp;&amp;<B> c </B>d<p>e<br>f<br><br>g", "a b & **c** d\n\ne\nf\n\ng"),
        ("<h2>A <em>b</em> <code>c</code><a href=#a>¶</a></h2>d", "## A b `c`\n\nd"),
        ("a\0b", "ab"),
        ("<b></b><i> </i><p></p><ul><li></ul><h1></h1>a", "a"),
        ("2<sup>53</sup> x<sub>i+1</sub> 1<sup>st</sup> <del>$9</del> $5", "2^53 x_(i+1) 1st ~~$9~~ $5"),
        ("<p># a<p>``` b<p>c # d", "\\# a\n\n\\``` b\n\nc # d"),
        ("<math alttext='x^2'><mi>x</mi></math> <svg><title>icon</title><text>a</text></svg>", "$x^2$ a"),
        (
            "<title>T</title><script>'<p>'</script><style>p{}</style><!--c--><noscript><b>n</b></noscript>",
            "# T\n\n**n**",
        ),
        ("<script src='a'/><template>inert</template><div hidden>a</div>", "a"),
    ]);
}

#[test]
fn lists_and_quotes() {
    assert_converts(&[
        ("a<ul><li><p>b<li>c<ol start=9><li>d<li>e</ol><li>f</ul>g", "a\n\n- b\n- c\n  9. d\n  10. e\n- f\n\ng"),
        ("<ol><li>a<pre>b\n\n c</pre>d</ol>", "1. a\n\n   ```\n   b\n\n    c\n   ```\n\n   d"),
        ("<blockquote><p>a<p>b<ul><li>c</ul></blockquote>d", "> a\n>\n> b\n>\n> - c\n\nd"),
        ("<dl><dt>a<dd>b<dl><dt>c<dd>d</dl><dt>e</dl>", "a\nb\nc\nd\ne"),
        ("<ul><li><input type=checkbox disabled checked>a</ul>", "- [x] a"),
    ]);
}

#[test]
fn code() {
    assert_converts(&[
        ("<code>a`b</code> <code><b>c</b></code>", "`` a`b `` `c`"),
        ("<pre>\n  a &lt; <a href=x>b</a>\n```\n</pre>", "````\n  a < b\n```\n````"),
        ("<pre><code class=language-js>a<br>b</code><button>Copy</button></pre>", "```js\na\nb\n```"),
        ("<div class=highlight-c><pre><div>a</div><div></div><div>b</div></pre></div>", "```c\na\n\nb\n```"),
        ("<table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        ("<code>cd a<br>\n  make</code> <code>b\nc</code>", "```\ncd a\nmake\n```\n\n`b c`"),
        ("<code class=lang-py>if a:\n  b</code>", "```py\nif a:\n  b\n```"),
        (
            "<div class=fragment><div class=line><span class=lineno>1</span>&#160;a</div>\n<div class=line> b</div></div>",
            "```\na\n b\n```",
        ),
        ("<b><code><pre>a\n b</pre></code></b>", "```\na\n b\n```"),
    ]);
}

#[test]
fn links_and_images() {
    assert_converts(&[
        ("<a href='../a b' title=t> a </a><a href=#b>b</a> <a href='JavaScript:c()'>c</a>", "[a](../a%20b) b c"),
        ("<a href=1>a</a> <a href=1>a</a> <a href=2>a</a> <a href=1>a</a>", "[a](1) a [a](2) [a](1)"),
        ("<a href=x><h3>a</h3><p>b</p></a><a href=y aria-label=c><svg/></a>", "[a b](x)\n\n[c](y)"),
        ("<code><a href=x>a</a></code> <a href=y>b]</a>", "[`a`](x) [b\\]](y)"),
        (
            "<img src=a alt=b> <img src='data:,x' alt=c> <img src=d alt=''> <a href=e><img src=f alt=g></a>",
            "![b](a) c [g](e)",
        ),
        ("<base href=/v2/><a href=a>a</a> <iframe src=b>old</iframe>", "[a](/v2/a) [iframe](/v2/b)"),
        ("<meta http-equiv=Refresh content=\"0; URL='/new?a=1'\">", "[Redirect](/new?a=1)"),
    ]);
}

#[test]
fn a_table_of_contents_names_each_page_once() {
    let contents = |below: &str| format!("x<ul><li><a href=a#top>A</a><ul>{below}</ul><li><a href=a#z>Z</a></ul>");
    for (below, expected) in [
        ("<li><a href=a#b>B</a><ul><li><p><a href=a#c>C</a></ul>", "B\n    - C"),
        ("<li><a href=b#b>B</a><ul><li><a href=a#c>C</a></ul>", "[B](b#b)\n    - [C](a#c)"),
        ("<li>see <a href=a#b>B</a>", "see [B](a#b)"),
        ("<li><a href=a#/b>B</a>", "[B](a#/b)"),
        ("<li><a href=a#b>B</a> <a href=c><img src=i alt=C></a>", "B [C](c)"),
    ] {
        assert_eq!(markdown(&contents(below)), format!("x\n\n- [A](a#top)\n  - {expected}\n- [Z](a#z)"));
    }
}

#[test]
fn tables() {
    assert_converts(&[
        (
            "<table><caption>c</caption><tr><td><th>a<tbody><tr><th>b<td>1|2</table>",
            "c\n\n| | a |\n|---|---|\n| b | 1\\|2 |",
        ),
        (
            "<table><tr><th colspan=2>a<th rowspan=3>b<tr><td rowspan=2>c<td>d<tr><td><p>e<p>f</table>",
            "| a | | b |\n|---|---|---|\n| c | d | b |\n| c | e<br>f | b |",
        ),
        ("<table>stray<form><tr><td>a<td>b<tr><td>c<td>d</form></table>", "stray\n\n| a | b |\n|---|---|\n| c | d |"),
        ("<table><tr><td>a<td>b<tr><td>c<td><pre>d\ne</pre></table>", "a | b\nc\n\n```\nd\ne\n```"),
    ]);
}

#[test]
fn misnested_tags_lose_no_text() {
    assert_converts(&[
        ("<b>a<i>b</b>c</i>d", "**ab**cd"),
        ("<a href=x>a<div>b</a>c</div>d", "[a b](x)\ncd"),
        ("a</p>b</div></span>c<", "a\n\nbc<"),
        ("<h1>a</h2>b", "# a\n\nb"),
    ]);
}

#[test]
fn omitted_end_tags_do_not_count_as_nesting() {
    let rows = ["<p>a<b>b", "<li>a", "<dt>a<dd>b", "<tr><td>a<td>b", "<option>a", "<a name=a>b", "<h2>a"];
    for row in rows {
        assert!(view(&format!("<table>{}", row.repeat(600)), &Options::default()).is_ok(), "{row}");
    }
    assert!(view(&"<div>".repeat(512), &Options::default()).is_ok());
    assert_eq!(view(&"<div>".repeat(513), &Options::default()).err(), Some(Failure::too_deep()));
}

/// Tag soup with a numbered word between every two tags.
#[test]
fn no_soup_of_tags_loses_or_repeats_a_word() {
    const TAGS: [&str; 30] = [
        "p",
        "div",
        "span",
        "b",
        "em",
        "code",
        "pre",
        "a href=x",
        "ul",
        "ol",
        "li",
        "dl",
        "dt",
        "dd",
        "table",
        "tr",
        "td",
        "th colspan=2",
        "tbody",
        "caption",
        "h1",
        "h4",
        "blockquote",
        "br",
        "form",
        "sup",
        "del",
        "font",
        "hr",
        "x-y",
    ];
    crate::seeded::check(3000, |rng| {
        let piece = |word| format!("<{}{}> w{word}. ", ["", "", "/"][rng.usize(..3)], TAGS[rng.usize(..TAGS.len())]);
        let html: String = (0..25).map(piece).collect();
        let text = markdown(&html);
        for word in 0..25 {
            assert_eq!(text.matches(&format!("w{word}.")).count(), 1, "w{word} of {html}\n{text}");
        }
    });
}

#[test]
fn no_broken_markup_fails_or_hides_the_text_before_it() {
    let pieces = [
        "<",
        "</",
        ">",
        "/>",
        "<!--",
        "-->",
        "<![CDATA[",
        "]]>",
        "<?",
        "=",
        "\"",
        "'",
        " ",
        "\r",
        "\0",
        "é",
        "😀",
        "&",
        "&amp",
        "&#x",
        "&#0;",
        "&notin",
        "a",
        " href=",
        "#",
        "../",
        ":",
        "<base href=",
        "<a href=",
        "<svg>",
        "<script>",
        "<title>",
        "script",
        "<pre>",
        "<textarea",
        "<plaintext>",
        "<img src=",
        "<select>",
        "<math>",
        "<td rowspan=",
    ];
    crate::seeded::check(10_000, |rng| {
        let html = format!("first {}", crate::seeded::jumble(rng, &pieces, 16));
        assert!(markdown(&html).contains("first"), "{html}");
    });
}
