//! Pulls an image, with the credentials that `docker login` or `podman login` stored.

use bollard::{auth::DockerCredentials, query_parameters::CreateImageOptions};
use docker_credential::{CredentialRetrievalError as NoCredential, DockerCredential};
use futures_util::TryStreamExt;

use super::{connection::cause, endpoint::Brand};

/// The name under which Docker Hub's credentials are stored.
const DOCKER_HUB: &str = "https://index.docker.io/v1/";

pub async fn pull(api: &bollard::Docker, brand: Brand, reference: &str) -> Result<(), String> {
    // Without a tag the engine would pull every tag.
    let tagged = reference
        .rsplit('/')
        .next()
        .is_some_and(|name| name.contains(':'));
    let options = CreateImageOptions {
        from_image: Some(reference.to_owned()),
        tag: (!tagged).then(|| "latest".to_owned()),
        ..Default::default()
    };
    let registry = registry(reference).to_owned();
    // A credential helper is a program, and may wait for a keychain.
    let found = tokio::task::spawn_blocking(move || credentials(brand, registry)).await;
    let found = found.unwrap_or(Err(NoCredential::HelperCommunicationError));
    let remark = match &found {
        Ok(_) => "",
        Err(NoCredential::HelperCommunicationError) => "; the credential helper did not run",
        // A failed helper's output is left out, since it may hold a secret.
        Err(_) => "; no login is stored for its registry",
    };
    api.create_image(Some(options), None, found.ok())
        .try_for_each(|_| std::future::ready(Ok(())))
        .await
        .map_err(|error| cause(error) + remark)
}

/// As in Docker, a name's first part is a registry only if it looks like a host.
fn registry(reference: &str) -> &str {
    match reference.split_once('/') {
        Some(("docker.io" | "index.docker.io", _)) => DOCKER_HUB,
        Some((host, _)) if host == "localhost" || host.contains(['.', ':']) => host,
        _ => DOCKER_HUB,
    }
}

fn credentials(brand: Brand, registry: String) -> Result<DockerCredentials, NoCredential> {
    let dockers = || docker_credential::get_credential(&registry);
    let found = match brand {
        Brand::Docker => dockers(),
        // Podman files Docker Hub under its short name, and reads Docker's logins after its own.
        Brand::Podman => {
            let name = registry.replace(DOCKER_HUB, "docker.io");
            docker_credential::get_podman_credential(&name).or_else(|_| dockers())
        }
    }?;
    let mut credentials = DockerCredentials {
        serveraddress: Some(registry),
        ..Default::default()
    };
    match found {
        DockerCredential::IdentityToken(token) => credentials.identitytoken = Some(token),
        DockerCredential::UsernamePassword(user, password) => {
            (credentials.username, credentials.password) = (Some(user), Some(password));
        }
    }
    Ok(credentials)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_goes_only_to_the_registry_that_the_name_means() {
        for (reference, expected) in [
            ("node:24", DOCKER_HUB),
            ("ghcr.io", DOCKER_HUB),
            ("team/agent:1.2", DOCKER_HUB),
            ("docker.io/team/agent", DOCKER_HUB),
            ("ghcr.io/team/agent@sha256:00", "ghcr.io"),
            ("localhost/agent", "localhost"),
            ("box:5000/agent:1", "box:5000"),
        ] {
            assert_eq!(registry(reference), expected, "{reference}");
        }
    }
}
