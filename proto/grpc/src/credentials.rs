//! A token that admits modules and tools to a kernel, and a certificate by which they know it.

use std::fs::{self, DirBuilder, File};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use subtle::ConstantTimeEq;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, ClientTlsConfig, Identity, ServerTlsConfig};
use tonic::{Request, Status};
use uuid::Uuid;

/// Names the folder, so that the token itself is in no argument or environment.
pub const CREDENTIALS_VARIABLE: &str = "FUSS_CREDENTIALS";

const TOKEN: &str = "token";
const CERTIFICATE: &str = "certificate.pem";
const KEY: &str = "key.pem";
/// A client trusts its one certificate and no other, so the name can be the same on every host.
const KERNEL_NAME: &str = "fuss-kernel";
const HEADER: &str = "authorization";
const SHORTEST_TOKEN: usize = 16;

#[derive(Clone)]
pub struct Credentials {
    folder: PathBuf,
    bearer: AsciiMetadataValue,
    /// With one, the connection has TLS.
    certificate: Option<String>,
}

impl Credentials {
    /// Makes new ones, which only this user can read.
    pub fn create(folder: &Path, with_tls: bool) -> Result<(), String> {
        let name = folder.display();
        if [TOKEN, CERTIFICATE, KEY].iter().any(|file| folder.join(file).exists()) {
            return Err(format!("{name} has credentials already. Choose another folder."));
        }
        let token = [Uuid::new_v4(), Uuid::new_v4()].map(|part| part.simple().to_string()).concat();
        let mut files = vec![(TOKEN, token + "\n")];
        if with_tls {
            let made = rcgen::generate_simple_self_signed([KERNEL_NAME.to_owned()]);
            let made = made.map_err(|error| format!("cannot make a certificate: {error}"))?;
            files.extend([(CERTIFICATE, made.cert.pem()), (KEY, made.signing_key.serialize_pem())]);
        }
        let written = DirBuilder::new().recursive(true).mode(0o700).create(folder).and_then(|()| {
            files.iter().try_for_each(|(file, text)| {
                let file = File::options()
                    .write(true)
                    .create_new(true)
                    .mode(0o600)
                    .open(folder.join(file));
                file?.write_all(text.as_bytes())
            })
        });
        written.map_err(|error| format!("cannot write in {name}: {error}"))
    }

    pub fn load(folder: &Path) -> Result<Self, String> {
        let token = read(folder, TOKEN)?;
        let token = token.trim_start_matches('\u{feff}').trim();
        let bearer = format!("Bearer {token}").parse::<AsciiMetadataValue>().ok();
        let mut bearer = bearer.filter(|_| token.len() >= SHORTEST_TOKEN).ok_or_else(|| {
            let path = folder.join(TOKEN);
            format!(
                "{} must hold one line of {SHORTEST_TOKEN} or more ASCII characters",
                path.display()
            )
        })?;
        bearer.set_sensitive(true);
        let has_tls = folder.join(CERTIFICATE).exists();
        let certificate = has_tls.then(|| read(folder, CERTIFICATE)).transpose()?;
        Ok(Self { folder: folder.into(), bearer, certificate })
    }

    pub fn server_tls(&self) -> Result<Option<ServerTlsConfig>, String> {
        let Some(certificate) = &self.certificate else { return Ok(None) };
        Ok(Some(
            ServerTlsConfig::new()
                .identity(Identity::from_pem(certificate, read(&self.folder, KEY)?)),
        ))
    }

    pub fn client_tls(&self) -> Option<ClientTlsConfig> {
        let certificate = Certificate::from_pem(self.certificate.as_ref()?);
        Some(ClientTlsConfig::new().ca_certificate(certificate).domain_name(KERNEL_NAME))
    }

    pub fn sign<T>(&self, request: &mut Request<T>) {
        request.metadata_mut().insert(HEADER, self.bearer.clone());
    }

    pub fn check<T>(&self, request: &Request<T>) -> Result<(), Status> {
        let fault = match request.metadata().get(HEADER) {
            Some(given) if given.as_bytes().ct_eq(self.bearer.as_bytes()).into() => return Ok(()),
            Some(_) => "the token is wrong",
            None => "the token is missing",
        };
        Err(Status::unauthenticated(format!(
            "the kernel refused the call, since {fault}. Give --credentials with a copy of the \
             kernel's folder."
        )))
    }
}

fn read(folder: &Path, file: &str) -> Result<String, String> {
    let path = folder.join(file);
    fs::read_to_string(&path).map_err(|error| {
        let advice = match error.kind() {
            ErrorKind::NotFound => " The command `credentials` makes such a folder.",
            _ => "",
        };
        format!("cannot read {}: {error}.{advice}", path.display())
    })
}
