//! Shell habits that make a valid request, though hardly the one that was meant. It is sent as written, with a note.

use url::Url;

use super::body::Source;
use super::params::StringMap;
use crate::policy::secrets::Secret;
use crate::settings::Settings;

const LONGEST_PATH: usize = 1024;

pub fn notes(url: &Url, headers: &StringMap, body: Option<&Source>, settings: &Settings) -> Vec<String> {
    let secrets = settings.secrets.iter().flat_map(|secrets| &secrets.0);
    secrets.filter_map(|secret| unexpanded(secret, url, headers, body)).chain(file_as_text(body, settings)).collect()
}

/// It would otherwise look like a wrong token.
fn unexpanded(secret: &Secret, url: &Url, headers: &StringMap, body: Option<&Source>) -> Option<String> {
    let (placeholder, bare) = (secret.placeholder(), format!("${}", secret.name));
    if url.path().contains(&format!("$%7B{}%7D", secret.name)) || body.is_some_and(|body| body.mentions(&placeholder)) {
        return Some(format!("{placeholder} was sent as text: secrets expand only in headers and the query"));
    }
    let is_bare = headers.values().map(String::as_str).chain(url.query()).any(|text| text.contains(&bare));
    is_bare.then(|| format!("{bare} was sent as text: write {placeholder}"))
}

fn file_as_text(body: Option<&Source>, settings: &Settings) -> Option<String> {
    let Source::Text(text) = body? else { return None };
    let names_file = text.starts_with('@') && text.len() < LONGEST_PATH && settings.resolve(text).is_file();
    names_file.then(|| "body was sent as text; bodyFile sends a file's content".into())
}
