//! Forms, with what it takes to submit them: the action, and each field's name and value.

use super::tree::Node;
use crate::clip::clip;

/// Enough for an anti-forgery token, but not for a page's serialized state.
const VALUE_CHARS: usize = 200;

pub fn heading(form: Node, action: Option<String>) -> String {
    let method = form.stated("method").unwrap_or("GET").to_ascii_uppercase();
    format!("[form {}]", [Some(method), action].into_iter().flatten().collect::<Vec<_>>().join(" "))
}

/// `[password name=pw placeholder="Your password"]`, or nothing for a control that only a script could use.
pub fn field(control: Node) -> Option<String> {
    let kind = if control.name() == "input" { control.stated("type").unwrap_or("text") } else { control.name() };
    let mut parts: Vec<_> =
        ["name", "value", "placeholder"].iter().filter_map(|name| property(control, name)).collect();
    if parts.is_empty() {
        return None;
    }
    parts.extend(control.attribute("checked").map(|_| "checked".into()));
    Some(format!("[{kind} {}]", parts.join(" ")))
}

/// The box of a task list.
pub fn task_box(control: Node) -> Option<&'static str> {
    let is_task = control.attribute("type") == Some("checkbox") && control.attribute("disabled").is_some();
    is_task.then(|| if control.attribute("checked").is_some() { "[x]" } else { "[ ]" })
}

/// `[select name=size: Small (s) | Large (l, selected)]`
pub fn select(control: Node) -> String {
    let name = property(control, "name");
    let choices = control.descendants().filter(|node| node.name() == "option").map(|option| {
        let label = option.text();
        let label = label.trim();
        let value = option.stated("value").filter(|value| name.is_some() && *value != label);
        let notes: Vec<_> = value.into_iter().chain(option.attribute("selected").map(|_| "selected")).collect();
        if notes.is_empty() { label.to_owned() } else { format!("{label} ({})", notes.join(", ")) }
    });
    let choices = choices.collect::<Vec<_>>().join(" | ");
    format!("[select{}: {choices}]", name.map(|name| format!(" {name}")).unwrap_or_default())
}

fn property(control: Node, name: &str) -> Option<String> {
    let value = clip(control.stated(name).filter(|value| !value.starts_with("data:"))?, VALUE_CHARS);
    Some(if value.contains([' ', ']']) { format!("{name}=\"{value}\"") } else { format!("{name}={value}") })
}
