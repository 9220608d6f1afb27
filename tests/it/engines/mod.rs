//! Every engine keeps the same promises. `docker` runs with the other tests, and the rest under
//! `scripts/test --engines`.

mod conformance;
mod kubernetes;
mod remote;
mod site;
mod smoke;

use conformance::conformance;
use site::Site;

conformance!(docker, Site::docker());
conformance!(
    podman,
    #[ignore = "scripts/test --engines"]
    Site::podman()
);
conformance!(
    cluster,
    #[ignore = "scripts/test --engines"]
    Site::kubernetes()
);
