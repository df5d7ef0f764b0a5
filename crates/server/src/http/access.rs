//! Who may ask what. This is a camera in a home, so everything is refused that is not plainly ours.

use std::net::IpAddr;
use std::str::FromStr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};
use tableref_engine::Viewer;
use tableref_engine::words::Objection;

use super::Problem;

/// Letters and digits in a key: 130 bits.
const KEY_LENGTH: usize = 22;
/// A phone's addresses all start with this and its key. The page uses only relative addresses, so the key stays on.
pub const KEY_PREFIX: &str = "/k/";
const SCOREBOARD: &str = "/scoreboard";
/// No game has more teams, or more members in one.
const MAX_TEAMS: usize = 2;
const MAX_MEMBERS: usize = 8;

/// The unguessable part of each phone link.
#[derive(Clone, Serialize, Deserialize)]
pub struct Keys {
    pub(crate) phone: String,
    pub(crate) camera: String,
    /// Each member of a team has their own, so that a change of roles takes the secrets off the old phone.
    pub(crate) members: [[String; MAX_MEMBERS]; MAX_TEAMS],
}

impl Keys {
    /// A fresh set.
    pub fn random() -> Self {
        let key = |_| Alphanumeric.sample_string(&mut rand::rng(), KEY_LENGTH);
        Self { phone: key(0), camera: key(0), members: std::array::from_fn(|_| std::array::from_fn(key)) }
    }

    fn viewer(&self, key: &str) -> Option<Viewer> {
        let in_team = |(team, keys): (usize, &[String; MAX_MEMBERS])| {
            keys.iter().position(|own| same_secret(own, key)).map(|member| Viewer::Team { team, member })
        };
        let others = [(&self.phone, Viewer::Phone), (&self.camera, Viewer::Camera)];
        let other = others.into_iter().find(|(own, _)| same_secret(own, key)).map(|(_, viewer)| viewer);
        self.members.iter().enumerate().find_map(in_team).or(other)
    }
}

/// Takes as long wherever the two differ.
fn same_secret(secret: &str, guess: &str) -> bool {
    let difference = secret.bytes().zip(guess.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
    secret.len() == guess.len() && difference == 0
}

/// One web site, such as `https://example.org`, spelt as a browser sends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let origin = text.trim().to_lowercase().parse::<Uri>().ok().and_then(|uri| {
            let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
            let usual_port = [("http", 80), ("https", 443)].iter().find(|(known, _)| *known == scheme)?.1;
            let is_plain = authority.as_str().chars().all(|it| it.is_ascii_alphanumeric() || "-._:[]".contains(it));
            let port = authority.port_u16().filter(|port| *port != usual_port).map(|port| format!(":{port}"));
            (is_plain && uri.path() == "/")
                .then(|| format!("{scheme}://{}{}", authority.host(), port.unwrap_or_default()))
        });
        origin.map(Self).ok_or("name one site, with no path and no wildcard, such as http://localhost:3000")
    }
}

/// How a request has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// By HTTP, from this computer.
    Loopback,
    /// By HTTPS, from anywhere.
    Network,
}

/// Who is let in.
pub struct Gate {
    pub keys: Keys,
    pub origins: Vec<Origin>,
}

impl Gate {
    /// Decides who is asking, and gives the path without its key.
    pub fn admit<'path>(
        &self,
        way: Way,
        whole_path: &'path str,
        headers: &HeaderMap,
    ) -> Result<(Viewer, &'path str), Problem> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = text(header::HOST.as_str()).unwrap_or_default();
        if !is_our_host(host, way == Way::Network) {
            return Err(Problem::forbidden("Open the referee at the address that it printed."));
        }
        let (key, path) = split_key(whole_path);
        let viewer = match key {
            Some(key) => self.keys.viewer(key),
            None => (way == Way::Loopback).then_some(Viewer::Table),
        };
        let viewer = viewer.ok_or(Objection::NoKey)?;
        let scheme = if way == Way::Network { "https://" } else { "http://" };
        let other_origin =
            text(header::ORIGIN.as_str()).is_some_and(|origin| origin.strip_prefix(scheme) != Some(host));
        // Another site may link to a page, but pictures that it embeds carry no Origin and must be refused too.
        let is_page = ["/", "/film", SCOREBOARD].contains(&path);
        let other_site =
            !is_page && text("sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
        if (other_origin || other_site) && self.shared_with(whole_path, headers).is_none() {
            return Err(Problem::forbidden("Other web sites may use only /api/v1, and only with --allow-origin."));
        }
        if !is_open_to(viewer, path) {
            return Err(Objection::NotForThisLink.into());
        }
        Ok((viewer, path))
    }

    /// The origin of a request for a lasting route, if it was allowed by name.
    pub fn shared_with<'a>(&self, path: &str, headers: &'a HeaderMap) -> Option<&'a HeaderValue> {
        let origin = headers.get(header::ORIGIN).filter(|_| split_key(path).1.starts_with("/api/v1/"))?;
        self.origins.iter().any(|allowed| allowed.0 == *origin).then_some(origin)
    }

    /// Who may show a path in a frame, as a Content-Security-Policy puts it.
    pub fn frame_ancestors(&self, path: &str) -> String {
        let allowed = self.origins.iter().filter(|_| split_key(path).1 == SCOREBOARD).map(|origin| origin.0.clone());
        allowed.reduce(|all, next| format!("{all} {next}")).unwrap_or("'none'".into())
    }
}

fn split_key(path: &str) -> (Option<&str>, &str) {
    let Some(rest) = path.strip_prefix(KEY_PREFIX) else { return (None, path) };
    let (key, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    (Some(key), path)
}

/// Any other name could be one that a web site has pointed at this computer.
fn is_our_host(host: &str, lan: bool) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => lan || address.is_loopback(),
        Err(_) => authority.host().eq_ignore_ascii_case("localhost"),
    }
}

fn is_open_to(viewer: Viewer, path: &str) -> bool {
    path.strip_prefix("/api/").is_none_or(|route| match viewer {
        Viewer::Table => true,
        Viewer::Phone => route != "frame",
        Viewer::Camera => route == "frame",
        Viewer::Team { .. } => ["state", "socket", "act"].contains(&route) || route.starts_with("team/"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: Way = Way::Loopback;

    fn viewer(keys: Option<&Keys>, way: Way, path: &str, headers: &[(&'static str, &str)]) -> Option<Viewer> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let gate = Gate {
            keys: keys.cloned().unwrap_or_else(Keys::random),
            origins: vec!["HTTPS://Tv.test:443/".parse().unwrap()],
        };
        gate.admit(way, path, &headers).ok().map(|(viewer, _)| viewer)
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
            assert_eq!(viewer(None, HERE, "/api/v1/state", &[("host", "localhost:80"), other]), None);
        }
    }

    #[test]
    fn an_allowed_origin_gets_the_lasting_routes_and_no_others() {
        let ask = |path| viewer(None, HERE, path, &[("host", "localhost"), ("origin", "https://tv.test")]).is_some();
        assert_eq!(["/api/v1/state", "/api/state", "/api/view", "/api/socket"].map(ask), [true, false, false, false]);
        for vague in ["*", "null", "tv.test", "https://*.test", "https://tv.test/page", "file:///tv.html"] {
            assert!(vague.parse::<Origin>().is_err(), "{vague}");
        }
    }

    #[test]
    fn a_phone_needs_a_key_and_a_teams_or_a_cameras_opens_little() {
        let keys = Keys::random();
        let ask = |path: String| viewer(Some(&keys), Way::Network, &path, &[("host", "192.168.1.2:80")]);
        let own = &keys.members[1][2];
        assert_eq!(ask(format!("/k/{}/api/view", keys.phone)), Some(Viewer::Phone));
        assert_eq!(ask(format!("/k/{own}/api/state")), Some(Viewer::Team { team: 1, member: 2 }));
        let film = |path| ask(format!("/k/{}/{path}", keys.camera)).is_some();
        assert_eq!(
            ["film", "api/frame", "api/state", "api/view", "api/act"].map(film),
            [true, true, false, false, false]
        );
        for path in [
            "/".into(),
            format!("/k/{}/api/frame", keys.phone),
            "/k//".into(),
            format!("/k/{}/", &keys.phone[1..]),
            format!("/k/{own}/api/view"),
        ] {
            assert_eq!(ask(path), None);
        }
        assert_eq!(viewer(None, HERE, &format!("/k/{}/", keys.phone), &[("host", "localhost")]), None);
    }
}
