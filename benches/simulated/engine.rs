//! As much of Docker's API as a campaign uses. Each attached container is a simulated runtime.

use std::{
    io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
};

use crate::runtime;

struct Engine {
    cores: usize,
    /// The size of the relay's files, which every container reads first.
    preamble: AtomicUsize,
}

pub fn start(socket: &Path, cores: usize) {
    let listener = UnixListener::bind(socket).unwrap();
    let engine = Arc::new(Engine {
        cores,
        preamble: AtomicUsize::default(),
    });
    tokio::spawn(async move {
        loop {
            let (stream, _) = listener.accept().await.unwrap();
            tokio::spawn(serve(engine.clone(), BufReader::new(stream)));
        }
    });
}

/// The client makes one request on each connection.
async fn serve(engine: Arc<Engine>, mut stream: BufReader<UnixStream>) -> io::Result<()> {
    let mut head = String::new();
    while stream.read_line(&mut head).await? > "\r\n".len() {}
    let mut body = vec![0; number_after(&head, "content-length: ").unwrap_or(0)];
    stream.read_exact(&mut body).await?;

    let target = head.split([' ', '?']).nth(1).unwrap_or_default();
    let parts: Vec<_> = target.split('/').collect();
    let answer = match parts[..] {
        [.., "version"] => json!({"ApiVersion": "1.44"}),
        [.., "info"] => json!({"NCPU": engine.cores, "MemTotal": engine.cores << 32}),
        [.., "images", _, "json"] => json!({"Id": "sha256:0"}),
        [.., "containers", "json"] => json!([]),
        [.., "containers", "create"] => {
            let size = number_after(&String::from_utf8_lossy(&body), "head -c ").unwrap();
            engine.preamble.store(size, Ordering::SeqCst);
            json!({"Id": "0", "Warnings": []})
        }
        [.., "attach"] => {
            let upgraded = "HTTP/1.1 101 UPGRADED\r\nconnection: Upgrade\r\nupgrade: tcp\r\n\
                content-type: application/vnd.docker.multiplexed-stream\r\n\r\n";
            stream.write_all(upgraded.as_bytes()).await?;
            runtime::skip(&mut stream, engine.preamble.load(Ordering::SeqCst)).await?;
            return runtime::serve(stream).await;
        }
        // Starting, removing and pruning.
        _ => Value::Object(Default::default()),
    };
    let answer = answer.to_string();
    let response = format!(
        "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}",
        answer.len()
    );
    stream.write_all(response.as_bytes()).await
}

fn number_after(text: &str, label: &str) -> Option<usize> {
    let (_, rest) = text.split_once(label)?;
    rest.split_whitespace().next()?.parse().ok()
}
