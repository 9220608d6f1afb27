//! The far end of a container's stream: the relay's frames, and an OpenClaw that takes no time.
//! What it sends has about the size that a real one's has.

use std::{io, sync::LazyLock};

use clawlab::{
    runner::WORKSPACE,
    workspace::{Tree, from_tar, to_tar},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, BufReader},
    net::UnixStream,
};

type Stream = BufReader<UnixStream>;

static COMPILE_CACHES: LazyLock<Vec<u8>> = LazyLock::new(|| vec![0; 30 << 20]);
static SYSTEM_PROMPT: LazyLock<String> = LazyLock::new(|| prose(30_000));
static TOOLS: LazyLock<Value> = LazyLock::new(|| {
    let names = (2..25).map(|number| format!("tool{number}"));
    let tool = |name: String| {
        let field = |at| {
            let schema = json!({"type": "string", "description": prose(80)});
            (format!("field{at}"), schema)
        };
        let parameters =
            json!({"type": "object", "properties": Value::from_iter((0..7).map(field))});
        json!({"type": "function", "function": {"name": name, "description": prose(300), "parameters": parameters}})
    };
    names
        .chain(["read".into(), "write".into()])
        .map(tool)
        .collect()
});

fn prose(bytes: usize) -> String {
    "Read the file first.\n".repeat(bytes / 20)
}

struct Runtime {
    stream: Stream,
    token: String,
    workspace: Tree,
    connections: u64,
}

/// Answers calls one at a time, until clawlab closes the stream.
pub async fn serve(stream: Stream) -> io::Result<()> {
    let mut runtime = Runtime {
        stream,
        token: String::new(),
        workspace: Tree::default(),
        connections: 0,
    };
    loop {
        let (header, body) = runtime.receive().await?;
        if header["type"] == "call" {
            runtime.answer(&header, &body).await?;
        }
    }
}

pub async fn skip(stream: &mut Stream, bytes: usize) -> io::Result<()> {
    let mut rest = BufReader::with_capacity(bytes.min(1 << 18), stream.take(bytes as u64));
    tokio::io::copy_buf(&mut rest, &mut tokio::io::sink())
        .await
        .map(drop)
}

impl Runtime {
    async fn answer(&mut self, call: &Value, body: &[u8]) -> io::Result<()> {
        let args = &call["args"];
        let (in_workspace, mut archive) = (args["dir"] == WORKSPACE, &[][..]);
        let snapshot;
        let value = match call["op"].as_str().unwrap() {
            "listen" => args["port"].clone(),
            "version" => "2026.4.15".into(),
            "start" => {
                self.token = args["token"].as_str().unwrap().into();
                true.into()
            }
            "put" if in_workspace => {
                self.workspace = from_tar(body, "")?.tree;
                Value::Null
            }
            "get" => {
                snapshot = to_tar(&self.workspace, "")?;
                archive = if in_workspace {
                    &snapshot
                } else {
                    &COMPILE_CACHES
                };
                json!({"omitted": []})
            }
            "rpc" if args["method"] == "agent" => {
                let reply = self.turn(&args["params"]["message"]).await?;
                json!({"ok": true, "payload": {"result": {"payloads": [{"text": reply}]}}})
            }
            "rpc" => json!({"ok": true, "payload": {"deleted": true}}),
            "status" => json!({"log": prose(1000), "residentBytes": 1 << 30}),
            "kill" => 0.into(),
            "put" | "flush" | "spare" | "remember" | "reset" => Value::Null,
            other => panic!("the simulated runtime lacks the operation `{other}`"),
        };
        let result = json!({"type": "result", "id": call["id"], "value": value});
        self.send(result, archive).await
    }

    /// Calls the model and its tools until it replies.
    async fn turn(&mut self, message: &Value) -> io::Result<String> {
        let mut messages = json!([
            {"role": "system", "content": *SYSTEM_PROMPT},
            {"role": "user", "content": message},
        ]);
        loop {
            let request = format!(
                r#"{{"model": "m", "stream": true, "tools": {}, "messages": {messages}}}"#,
                *TOOLS
            );
            let response = self.post(&request).await?;
            let events = response
                .lines()
                .filter_map(|line| line.strip_prefix("data: "));
            let (mut text, mut tool_call) = (String::new(), None);
            for event in events.filter_map(|data| serde_json::from_str::<Value>(data).ok()) {
                let delta = &event["choices"][0]["delta"];
                text.extend(delta["content"].as_str());
                tool_call = tool_call.or(delta["tool_calls"].get(0).cloned());
            }
            let Some(call) = tool_call else {
                return Ok(text);
            };
            let result = self.use_tool(&call["function"])?;
            messages.as_array_mut().unwrap().extend([
                json!({"role": "assistant", "content": text, "tool_calls": [call]}),
                json!({"role": "tool", "tool_call_id": call["id"], "content": result}),
            ]);
        }
    }

    fn use_tool(&mut self, function: &Value) -> io::Result<String> {
        let arguments: Value = serde_json::from_str(function["arguments"].as_str().unwrap())?;
        let path = arguments["path"].as_str().unwrap_or_default();
        if let Some(content) = arguments["content"].as_str() {
            self.workspace.insert_file(path, content.to_owned());
            return Ok("Written.".into());
        }
        let file = self.workspace.file(path);
        Ok(file.map_or_else(String::new, |bytes| String::from_utf8_lossy(bytes).into()))
    }

    /// One request to clawlab's proxy, on a connection of its own.
    async fn post(&mut self, body: &str) -> io::Result<String> {
        self.connections += 1;
        let id = self.connections;
        let request = format!(
            "POST /v1/chat/completions HTTP/1.1\r\nhost: proxy\r\nconnection: close\r\n\
             authorization: Bearer {}\r\ncontent-length: {}\r\n\r\n{body}",
            self.token,
            body.len()
        );
        self.send(json!({"type": "open", "id": id, "service": "model"}), &[])
            .await?;
        self.send(json!({"type": "data", "id": id}), request.as_bytes())
            .await?;
        let mut response = Vec::new();
        loop {
            match self.receive().await? {
                (header, bytes) if header["type"] == "data" => response.extend(bytes),
                (header, _) if header["type"] == "end" => break,
                (header, _) => panic!("{header} came in the middle of a model call"),
            }
        }
        self.send(json!({"type": "close", "id": id}), &[]).await?;
        String::from_utf8(response).map_err(io::Error::other)
    }

    async fn receive(&mut self) -> io::Result<(Value, Vec<u8>)> {
        let stream = &mut self.stream;
        let mut header = vec![0; stream.read_u32().await? as usize];
        let size = stream.read_u32().await? as usize;
        stream.read_exact(&mut header).await?;
        let header: Value = serde_json::from_slice(&header)?;
        // Hundreds of compile caches would not fit in this process.
        if header["op"] == "put" && header["args"]["dir"] != WORKSPACE {
            return skip(stream, size).await.map(|()| (header, Vec::new()));
        }
        let mut body = vec![0; size];
        stream.read_exact(&mut body).await?;
        Ok((header, body))
    }

    /// One of the relay's frames, inside Docker's frames for standard output.
    async fn send(&mut self, header: Value, body: &[u8]) -> io::Result<()> {
        let size = |bytes: &[u8]| (bytes.len() as u32).to_be_bytes();
        let header = header.to_string().into_bytes();
        let head = [&size(&header)[..], &size(body), &header].concat();
        for piece in [&head[..]].into_iter().chain(body.chunks(32 << 10)) {
            let frame = [&[1, 0, 0, 0][..], &size(piece), piece].concat();
            self.stream.write_all(&frame).await?;
        }
        Ok(())
    }
}
