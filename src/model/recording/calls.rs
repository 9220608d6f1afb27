//! The replies of a judge or learner. Each belongs to one prompt, times and ids aside.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Recording, reply::Reply, stable::stable};
use crate::{
    config::Model,
    digest::Digest,
    model::{ChatReply, ChatRequest, Fault, lock},
};

/// The calls about one trial or one pass, so that repetitions keep replies of their own.
#[derive(Clone, Debug)]
pub struct CallTape(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    recording: Recording,
    name: PathBuf,
    /// Those made so far or, in a replay, those not yet played. Read on first use.
    calls: Mutex<Option<Calls>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Calls {
    calls: Vec<Call>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Call {
    model: String,
    request: String,
    #[serde(flatten)]
    reply: Reply,
}

impl Recording {
    /// `name` is a file within the recording.
    pub fn calls(&self, name: PathBuf) -> CallTape {
        CallTape(Arc::new(Inner {
            recording: self.clone(),
            name,
            calls: Mutex::default(),
        }))
    }
}

impl CallTape {
    pub(in crate::model) fn replays(&self) -> bool {
        self.0.recording.replays()
    }

    pub(in crate::model) fn play(
        &self,
        model: &Model,
        request: &ChatRequest,
    ) -> Result<ChatReply, Fault> {
        let Inner {
            recording,
            name,
            calls,
        } = &*self.0;
        let mut calls = lock(calls);
        let Calls { calls } = match &mut *calls {
            Some(calls) => calls,
            unread => unread.insert(recording.read(name)?),
        };
        let wanted = digest(request);
        match calls
            .iter()
            .position(|call| call.model == model.name && call.request == wanted)
        {
            Some(position) => Ok(calls.remove(position).reply.play(calls.len())),
            None => Err(recording.stale(format!(
                "`{}` is shown other evidence or instructions than in {}",
                model.id,
                name.display()
            ))),
        }
    }

    pub(in crate::model) fn record(
        &self,
        model: &Model,
        request: &ChatRequest,
        reply: &ChatReply,
    ) -> Result<(), Fault> {
        let mut calls = lock(&self.0.calls);
        let calls = calls.get_or_insert_default();
        calls.calls.push(Call {
            model: model.name.clone(),
            request: digest(request),
            reply: Reply::of(reply),
        });
        self.0.recording.write(&self.0.name, &*calls)
    }
}

fn digest(request: &ChatRequest) -> String {
    let messages: Vec<_> = request
        .messages
        .iter()
        .map(|message| json!([message.role, stable(&message.text)]))
        .collect();
    format!(
        "{:.16}",
        Digest::of_json(&json!([messages, request.options]))
    )
}
