//! The certificate for phones. It is made on the spot, and kept so that a phone's browser asks about it only once.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use serde::{Deserialize, Serialize};
use tableref_engine::Home;
use tableref_engine::files::save;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

const STORED: &str = "certificate.json";
/// The public half alone, for scripts.
const PUBLIC: &str = "certificate.pem";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Browsers object to one that lasts more than 398 days.
const DAYS_VALID: u32 = 390;

#[derive(Serialize, Deserialize)]
struct Identity {
    addresses: Vec<Ipv4Addr>,
    expires: SystemTime,
    certificate: String,
    key: String,
}

impl Identity {
    fn new(addresses: Vec<Ipv4Addr>) -> Result<Self> {
        let (now, key) = (SystemTime::now(), KeyPair::generate()?);
        let expires = now + DAY * DAYS_VALID;
        let mut wish = CertificateParams::new(addresses.iter().map(Ipv4Addr::to_string).collect::<Vec<_>>())?;
        wish.distinguished_name.push(DnType::CommonName, "tableref");
        wish.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        // A phone's clock may be behind.
        (wish.not_before, wish.not_after) = ((now - DAY).into(), expires.into());
        Ok(Self { addresses, expires, certificate: wish.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    fn suits(&self, addresses: &[Ipv4Addr]) -> bool {
        self.expires > SystemTime::now() + DAY
            && addresses.iter().all(|it| self.addresses.contains(it))
            && self.acceptor().is_ok()
    }

    fn acceptor(&self) -> Result<TlsAcceptor> {
        let certificate = CertificateDer::from_pem_slice(self.certificate.as_bytes())?;
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes())?;
        let config =
            ServerConfig::builder_with_provider(default_provider().into()).with_safe_default_protocol_versions()?;
        Ok(Arc::new(config.with_no_client_auth().with_single_cert(vec![certificate], key)?).into())
    }
}

/// For a server at these addresses, and on loopback.
pub fn acceptor(home: &Home, mut addresses: Vec<Ipv4Addr>) -> Result<TlsAcceptor> {
    addresses.push(Ipv4Addr::LOCALHOST);
    let stored = home.recall::<Identity>(STORED).filter(|stored| stored.suits(&addresses));
    let identity = stored.map_or_else(|| Identity::new(addresses), Ok)?;
    home.remember(STORED, &identity);
    if let Err(error) = save::replace(&home.join(PUBLIC), identity.certificate.as_bytes()) {
        tracing::warn!("{error:#}");
    }
    identity.acceptor()
}
