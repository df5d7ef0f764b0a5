//! A sentence in every language. Each viewer's is chosen only as it leaves the server, so one table can have both.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What the page and the voice speak.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Language {
    /// Also the terminal's.
    #[default]
    #[serde(rename = "en")]
    English,
    /// That of the games' home.
    #[serde(rename = "de")]
    German,
}

impl Language {
    /// The first that we have of those in an `Accept-Language` header, which browsers give best first.
    pub fn accepted(header: &str) -> Self {
        let known = |entry: &str| match entry.trim().split(['-', ';']).next()?.to_lowercase().as_str() {
            "en" => Some(Self::English),
            "de" => Some(Self::German),
            _ => None,
        };
        header.split(',').find_map(known).unwrap_or_default()
    }

    /// As HTML names it.
    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::German => "de",
        }
    }

    /// Turns each [`Text`] within `value` into a string in this language.
    pub fn choose(self, value: Value) -> Value {
        match value {
            Value::Object(mut fields)
                if fields.len() == 2 && fields.contains_key("en") && fields.contains_key("de") =>
            {
                fields.remove(self.tag()).unwrap_or_default()
            }
            Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, self.choose(field))).collect(),
            Value::Array(items) => items.into_iter().map(|item| self.choose(item)).collect(),
            plain => plain,
        }
    }
}

/// Words in every language. It displays as English, and can be an error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Text {
    /// In English.
    pub en: String,
    /// In German.
    pub de: String,
}

/// Formats a [`Text`] from its English and its German. Any texts that these name are listed after them.
macro_rules! text {
    ($en:literal, $de:literal $(, $inner:ident)* $(,)?) => {
        $crate::words::Text {
            en: { $(let $inner = &$inner.en;)* std::fmt::format(format_args!($en)) },
            de: { $(let $inner = &$inner.de;)* std::fmt::format(format_args!($de)) },
        }
    };
}
pub(crate) use text;

impl Text {
    /// For what has no translation: a name, a number, or the system's own words.
    pub fn same(words: impl ToString) -> Self {
        Self { en: words.to_string(), de: words.to_string() }
    }

    /// In one language.
    pub fn of(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::German => &self.de,
        }
    }

    /// All of them in a row.
    pub fn join(texts: impl IntoIterator<Item = Self>, between: &Self) -> Self {
        texts
            .into_iter()
            .reduce(|all, next| text!("{all}{between}{next}", "{all}{between}{next}", all, between, next))
            .unwrap_or_default()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.en)
    }
}

impl std::error::Error for Text {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_browsers_first_language_that_we_have_is_chosen_everywhere() {
        let view = json!({ "calls": [{ "text": text!("Go!", "Los!"), "en": 1 }], "names": ["de"] });
        for (header, said) in [("fr-CH,DE-ch;q=0.9,en;q=0.8", "Los!"), ("en-GB,de", "Go!"), ("den", "Go!"), ("", "Go!")]
        {
            let chosen = Language::accepted(header).choose(view.clone());
            assert_eq!(chosen, json!({ "calls": [{ "text": said, "en": 1 }], "names": ["de"] }), "{header}");
        }
    }
}
