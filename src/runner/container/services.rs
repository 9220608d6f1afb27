//! What the host offers a container: the model proxy, the sidecar and the way out.

use std::io;

use axum::Router;
use tokio::{io::DuplexStream, sync::mpsc, task::JoinSet};

use super::{egress, frame::Service, link::Accept};
use crate::config::Network;

pub struct Services {
    pub model: Option<Router>,
    pub sidecar: Option<Router>,
    pub network: Network,
}

impl Services {
    /// Serves each connection until the result is dropped. One that asks for something not on
    /// offer is closed, whatever the relay was told.
    pub(super) fn accept(self) -> Accept {
        let mut tasks = JoinSet::new();
        let mut serve = |router: Router| {
            let (connections, incoming) = mpsc::unbounded_channel();
            tasks.spawn(axum::serve(Incoming(incoming), router).into_future());
            connections
        };
        let (model, sidecar) = (self.model.map(&mut serve), self.sidecar.map(&mut serve));
        Box::new(move |service, target, stream| {
            while tasks.try_join_next().is_some() {}
            let target = target.filter(|_| self.network == Network::Public);
            match (service, target) {
                (Service::Model, _) => drop(model.as_ref().map(|server| server.send(stream))),
                (Service::Sidecar, _) => drop(sidecar.as_ref().map(|server| server.send(stream))),
                (Service::Connect, Some(target)) => {
                    drop(tasks.spawn(egress::connect(target, stream)))
                }
                (Service::Resolve, Some(host)) => drop(tasks.spawn(egress::resolve(host, stream))),
                (Service::Connect | Service::Resolve, None) => {}
            }
        })
    }
}

struct Incoming(mpsc::UnboundedReceiver<DuplexStream>);

impl axum::serve::Listener for Incoming {
    type Io = DuplexStream;
    type Addr = ();

    async fn accept(&mut self) -> (DuplexStream, ()) {
        match self.0.recv().await {
            Some(stream) => (stream, ()),
            None => std::future::pending().await,
        }
    }

    fn local_addr(&self) -> io::Result<()> {
        Ok(())
    }
}
