//! `web_search` reads DuckDuckGo's plain HTML page, as pae's does. It needs no key.

use regex::Regex;
use reqwest::Url;
use serde_json::{Value, json};

const PAGE: &str = "https://html.duckduckgo.com/html/";
const RESULTS: usize = 5;

/// Run by Node in the container: prints the page whose address is on stdin.
pub const FETCH: &str = r#"
fetch(fs.readFileSync(0, "utf8"), { headers: { "user-agent": "clawlab" } })
  .then((reply) => (reply.status === 200 ? reply.text() : Promise.reject(new Error(`status ${reply.status}`))))
  .then(console.log, (error) => {
    console.error(`the search failed: ${error.cause?.message ?? error.message}`);
    process.exitCode = 1;
  });
"#;

pub fn url(query: &str) -> String {
    Url::parse_with_params(PAGE, [("q", query)])
        .expect("the address is fixed")
        .into()
}

pub fn results(page: &str) -> Vec<Value> {
    let pattern = |pattern| Regex::new(pattern).expect("the pattern is fixed");
    let (link, tag) = (
        pattern(r#"(?s)<a\s[^>]*class="result__a"[^>]*href="([^"]+)"[^>]*>(.*?)</a>"#),
        pattern("<[^>]*>"),
    );
    let results = link.captures_iter(page).take(RESULTS).map(|found| {
        json!({"title": unescaped(tag.replace_all(&found[2], "").trim()), "url": target(&unescaped(&found[1]))})
    });
    results.collect()
}

/// The page that a link leads to, past the search engine's redirect.
fn target(link: &str) -> String {
    let redirect = Url::parse(PAGE).and_then(|page| page.join(link)).ok();
    let target = redirect
        .iter()
        .flat_map(Url::query_pairs)
        .find(|(name, _)| name == "uddg");
    target.map_or_else(|| link.to_owned(), |(_, target)| target.into_owned())
}

fn unescaped(html: &str) -> String {
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    entities
        .iter()
        .fold(html.to_owned(), |text, (entity, plain)| {
            text.replace(entity, plain)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_five_plain_titles_and_their_targets() {
        let link = r#"<a rel="nofollow" class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.com%2Fa&amp;rut=1">
            Tom &amp; <b>Jerry</b></a>"#;
        let first = json!({"title": "Tom & Jerry", "url": "https://example.com/a"});
        assert_eq!(results(&link.repeat(7)), vec![first; 5]);
        assert!(url("a&b é").ends_with("?q=a%26b+%C3%A9"));
    }
}
