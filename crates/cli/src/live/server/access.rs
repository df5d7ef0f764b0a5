//! Who may ask what. This is a camera in a home, so everything is refused that is not plainly ours.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};

use super::Problem;
use crate::live::Viewer;

/// Letters and digits in a key: 130 bits.
const KEY_LENGTH: usize = 22;
/// A phone's addresses all start with this and its key. The page uses only relative addresses, so the key stays on.
pub const KEY_PREFIX: &str = "/k/";

/// The unguessable part of each phone link.
#[derive(Clone, Serialize, Deserialize)]
pub struct Keys {
    pub phone: String,
    pub teams: [String; 2],
}

impl Keys {
    pub fn random() -> Self {
        let key = || Alphanumeric.sample_string(&mut rand::rng(), KEY_LENGTH);
        Self { phone: key(), teams: [key(), key()] }
    }

    fn viewer(&self, key: &str) -> Option<Viewer> {
        let team = self.teams.iter().position(|team| same_secret(team, key));
        team.map(Viewer::Team).or(same_secret(&self.phone, key).then_some(Viewer::Phone))
    }
}

/// Takes as long wherever the two differ.
fn same_secret(secret: &str, guess: &str) -> bool {
    let difference = secret.bytes().zip(guess.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
    secret.len() == guess.len() && difference == 0
}

/// Decides who is asking, and gives the path without its key. There are `keys` only with `--lan`.
pub fn admit<'path>(
    keys: Option<&Keys>,
    peer: IpAddr,
    path: &'path str,
    headers: &HeaderMap,
) -> Result<(Viewer, &'path str), Problem> {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = text(header::HOST.as_str()).unwrap_or_default();
    if !is_our_host(host, keys.is_some()) {
        return Err(Problem::forbidden("Open the referee at the address that it printed."));
    }
    let (viewer, path) = match path.strip_prefix(KEY_PREFIX) {
        Some(rest) => {
            let (key, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (keys.and_then(|keys| keys.viewer(key)), path)
        }
        None => (peer.to_canonical().is_loopback().then_some(Viewer::Table), path),
    };
    let viewer = viewer.ok_or_else(|| Problem::forbidden("Scan the QR code on the referee's screen."))?;

    let other_origin = text(header::ORIGIN.as_str()).is_some_and(|origin| origin.strip_prefix("http://") != Some(host));
    // Another site may link to the page, but pictures that it embeds carry no Origin and must be refused too.
    let other_site = path != "/" && text("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
    if other_origin || other_site {
        return Err(Problem::forbidden("Other web sites may not use the referee."));
    }
    if matches!(viewer, Viewer::Team(_)) && !is_open_to_teams(path) {
        return Err(Problem::forbidden("This link shows only your team's card."));
    }
    Ok((viewer, path))
}

/// Any other name could be one that a web site has pointed at this computer.
fn is_our_host(host: &str, lan: bool) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => lan || address.is_loopback(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    }
}

fn is_open_to_teams(path: &str) -> bool {
    path.strip_prefix("/api/")
        .is_none_or(|route| ["state", "events", "act"].contains(&route) || route.starts_with("team/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: [u8; 4] = [127, 0, 0, 1];
    const PHONE: [u8; 4] = [192, 168, 1, 7];

    fn viewer(keys: Option<&Keys>, peer: [u8; 4], path: &str, headers: &[(&'static str, &str)]) -> Option<Viewer> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        admit(keys, peer.into(), path, &headers).ok().map(|(viewer, _)| viewer)
    }

    #[test]
    fn only_our_own_names_and_pages_get_in() {
        for host in ["localhost:80", "127.0.0.1:80", "[::1]:80"] {
            assert_eq!(viewer(None, HERE, "/api/state", &[("host", host)]), Some(Viewer::Table));
        }
        for host in ["example.test", "localhost.example.test", "192.168.1.2:80", ""] {
            assert_eq!(viewer(None, HERE, "/", &[("host", host)]), None);
        }
        for other in [("origin", "http://localhost:81"), ("origin", "null"), ("sec-fetch-site", "same-site")] {
            assert_eq!(viewer(None, HERE, "/api/view", &[("host", "localhost:80"), other]), None);
        }
    }

    #[test]
    fn a_phone_needs_a_key_and_a_team_key_opens_little() {
        let keys = Keys::random();
        let ask = |path: String| viewer(Some(&keys), PHONE, &path, &[("host", "192.168.1.2:80")]);
        assert_eq!(ask(format!("/k/{}/api/view", keys.phone)), Some(Viewer::Phone));
        assert_eq!(ask(format!("/k/{}/api/state", keys.teams[1])), Some(Viewer::Team(1)));
        for path in
            ["/".into(), "/k//".into(), format!("/k/{}/", &keys.phone[1..]), format!("/k/{}/api/view", keys.teams[1])]
        {
            assert_eq!(ask(path), None);
        }
        assert_eq!(viewer(None, HERE, &format!("/k/{}/", keys.phone), &[("host", "localhost")]), None);
    }
}
